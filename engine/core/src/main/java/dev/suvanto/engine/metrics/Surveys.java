package dev.suvanto.engine.metrics;

import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Results;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The questions that metrics put to the engine, and their last answers. A subject has one open
 * question at most, so a part that is stuck gathers no queue and hides no other part's figures.
 * Thread-safe.
 */
final class Surveys {
  private static final long STALE_MS = 30_000;
  private static final Source NOTHING = sheet -> {};

  /** {@code answer} is the one before, until {@code done}, and absent if that question failed. */
  private static final class Question {
    final CompletableFuture<Void> done = new CompletableFuture<>();
    final long askedAtMs;
    volatile boolean open = true;
    volatile @Nullable Source answer;

    Question(long askedAtMs, @Nullable Source answer) {
      this.askedAtMs = askedAtMs;
      this.answer = answer;
    }
  }

  private final Clock clock;
  private final long patienceMs;
  private final Map<Object, Question> questions = new ConcurrentHashMap<>();

  Surveys(Clock clock, long patienceMs) {
    this.clock = clock;
    this.patienceMs = patienceMs;
  }

  /** Puts a source's questions, and those that their answers raise. The stage does not fail. */
  CompletionStage<?> askAll(Source source) {
    var sheet = new Sheet(this, true);
    source.report(sheet);
    return Results.all(sheet.awaited().stream().map(each -> each.thenAccept(done -> {})));
  }

  CompletionStage<?> ask(Object subject, Supplier<CompletionStage<Source>> question) {
    var last = questions.get(subject);
    if (last != null && last.open) {
      return isOpenFor(last, patienceMs) ? CompletableFuture.completedStage(subject) : last.done;
    }
    var next = new Question(clock.monotonicMs(), last == null ? NOTHING : last.answer);
    boolean first =
        last == null
            ? questions.putIfAbsent(subject, next) == null
            : questions.replace(subject, last, next);
    if (!first) {
      return ask(subject, question);
    }
    CompletableFuture.completedStage(subject)
        .thenCompose(begun -> question.get())
        .handle(
            (answer, failure) -> {
              if (failure != null) {
                LoggerFactory.getLogger(Surveys.class).debug("No figures of {}", subject, failure);
              }
              next.answer = answer;
              next.open = false;
              return failure == null ? answer : NOTHING;
            })
        .thenCompose(this::askAll)
        .whenComplete((done, failure) -> next.done.complete(null));
    return next.done;
  }

  /** A slow part is told by the answer before, until that would be too old to pass for present. */
  Source lastAnswer(Object subject) {
    var last = questions.get(subject);
    var answer = last == null || isOpenFor(last, STALE_MS) ? null : last.answer;
    return answer == null ? NOTHING : answer;
  }

  /** Whether its last question has failed, or is overdue. */
  boolean isUnanswered(Object subject) {
    var last = questions.get(subject);
    return last != null && (last.answer == null || isOpenFor(last, patienceMs));
  }

  /** Forgets all other subjects, but for those whose questions are open. */
  void retain(Set<Object> subjects) {
    questions
        .entrySet()
        .removeIf(each -> !each.getValue().open && !subjects.contains(each.getKey()));
  }

  private boolean isOpenFor(Question question, long durationMs) {
    return question.open && clock.monotonicMs() - question.askedAtMs >= durationMs;
  }
}
