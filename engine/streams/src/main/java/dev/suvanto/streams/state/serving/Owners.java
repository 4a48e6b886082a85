package dev.suvanto.streams.state.serving;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.metrics.Sheet;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.rows.Rows;
import dev.suvanto.streams.state.rows.StorePart;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gets a question to whichever node owns its partition, and answers for those that this node owns.
 * Thread-safe. A node owns a partition from when its task has restored it until the task closes,
 * and only it can say so. So an unknown owner is found by asking every node, and is remembered for
 * as long as it answers.
 */
public final class Owners {
  private static final Duration RETRY_DELAY = Duration.ofMillis(50);

  private final Node node;
  private final Map<StorePart, Served> owned = new ConcurrentHashMap<>();
  private final Map<StorePart, NodeAddress> lastOwners = new ConcurrentHashMap<>();

  /** What is to be tried again, after the delay or as soon as this node owns more. */
  private final List<Runnable> retries = new ArrayList<>();

  private Owners(EngineContext context) {
    node = context.node();
    node.inquiries().answerWith(bytes -> askHere(Question.of(bytes)).thenApply(Answer::toBytes));
  }

  public static Owners of(EngineContext context) {
    return context.part(Owners.class, Owners::new);
  }

  /** Answers for a partition until cancelled. */
  public Cancellable offer(StorePart part, StoreSpec<?> spec, Rows rows) {
    var served = new Served(part, spec, rows);
    owned.put(part, served);
    retryAll();
    return () -> owned.remove(part, served);
  }

  /** Tells the size of each partition that this node owns, found as a query would find a row. */
  public void report(Sheet sheet) {
    var handlers = node.stage().executor(Lane.HANDLER);
    owned.forEach(
        (part, served) ->
            sheet.survey(part, () -> CompletableFuture.supplyAsync(served::measure, handlers)));
  }

  /** Tries until there is an answer, the question proves wrong, or {@code answer} is cancelled. */
  void ask(Question question, CompletableFuture<Answer> answer) {
    var part = question.part();
    var last = lastOwners.get(part);
    Runnable again = () -> ask(question, answer);
    if (answer.isDone()) {
      return;
    }
    if (owned.containsKey(part)) {
      race(List.of(askHere(question)), answer, () -> retryLater(again));
    } else if (last != null) {
      race(
          List.of(askThere(last, question)),
          answer,
          () -> {
            lastOwners.remove(part, last);
            again.run();
          });
    } else {
      race(
          others().stream().map(other -> askThere(other, question)).toList(),
          answer,
          () -> {
            retryLater(again);
            if (owned.containsKey(part)) {
              retryAll();
            }
          });
    }
  }

  private static void race(
      List<CompletableFuture<Answer>> tries, CompletableFuture<Answer> answer, Runnable allFailed) {
    if (tries.isEmpty()) {
      allFailed.run();
      return;
    }
    var left = new AtomicInteger(tries.size());
    for (var attempt : tries) {
      var unused =
          attempt.whenComplete(
              (found, failure) -> {
                if (failure == null) {
                  answer.complete(found);
                } else if (Fault.of(failure).kind() == Fault.Kind.INVALID) {
                  answer.completeExceptionally(failure);
                } else if (left.decrementAndGet() == 0) {
                  allFailed.run();
                }
              });
    }
    var unused = answer.whenComplete((found, failure) -> tries.forEach(each -> each.cancel(false)));
  }

  private CompletableFuture<Answer> askHere(Question question) {
    var served = owned.get(question.part());
    return served == null
        ? failedFuture(new Fault(Fault.Kind.NOT_FOUND, question.part() + " is not on this node."))
        : CompletableFuture.supplyAsync(
            () -> served.answer(question), node.stage().executor(Lane.HANDLER));
  }

  private CompletableFuture<Answer> askThere(NodeAddress other, Question question) {
    var call = node.inquiries().ask(other, question.toBytes());
    var answer =
        call.thenApply(
            bytes -> {
              lastOwners.put(question.part(), other);
              return Answer.of(bytes);
            });
    var unused = answer.whenComplete((found, failure) -> call.cancel(false));
    return answer;
  }

  private List<NodeAddress> others() {
    return node.catalog().state().nodes().stream()
        .filter(NodeInfo::up)
        .flatMap(other -> other.address().stream())
        .filter(node.inquiries()::isOther)
        .toList();
  }

  private synchronized void retryLater(Runnable retry) {
    if (retries.isEmpty()) {
      node.stage().clock().schedule(RETRY_DELAY, this::retryAll);
    }
    retries.add(retry);
  }

  private synchronized void retryAll() {
    retries.forEach(node.stage().executor(Lane.HANDLER)::execute);
    retries.clear();
  }
}
