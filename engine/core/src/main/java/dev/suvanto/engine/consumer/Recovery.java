package dev.suvanto.engine.consumer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.ReadFailedException;
import dev.suvanto.Subscription;
import dev.suvanto.SuvantoException;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies a subscription's {@link OnError}. Thread-safe. */
final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);
  private static final int MAX_CAUSE_CHARS = 1000;

  /** What is to become of the entries that failed. */
  sealed interface Verdict {}

  record Retry(Duration after, String why) implements Verdict {}

  record Stop(ReadFailedException why) implements Verdict {}

  record Skip() implements Verdict {}

  /** They are finished once the stage completes. It fails with a {@link ReadFailedException}. */
  record Park(CompletionStage<?> stored) implements Verdict {}

  /** They are finished by the transaction that stores their dead letters. */
  record Replace(Yield letters) implements Verdict {}

  private final EngineContext engine;
  private final Plan<?, ?> plan;
  private final OnError policy;
  private final @Nullable Topic<byte[], byte[]> deadLetters;

  Recovery(EngineContext engine, Plan<?, ?> plan) {
    this.engine = engine;
    this.plan = plan;
    policy = plan.onError;
    String name = policy.deadLetterTopic().orElse(null);
    if (name != null && plan.topic(name).isPresent()) {
      throw new IllegalArgumentException(
          "Dead letters cannot go to '" + name + "', from which they would be read again");
    }
    deadLetters =
        name == null ? null : engine.topic(TopicSpec.of(name, Codec.bytes(), Codec.bytes()));
  }

  /** Completes when failures can be dealt with, so that a bad topic name is found at the start. */
  CompletionStage<Void> ready() {
    return deadLetters == null ? completedFuture(null) : deadLetters.ready();
  }

  /** Not in a turn, since an exception's methods are users' code. It does not throw. */
  Verdict judge(Failure failure) {
    var cause = printable(failure.cause());
    String text = abridged(cause.toString());
    String account = account(failure, text);
    if (failure.reason() == ReadFailedException.Reason.HANDLER
        && failure.attempt() <= policy.retryCount()
        && !plan.atMostOnce()) {
      return new Retry(backOff(failure.attempt()), account);
    }
    boolean unreadable = failure.reason() == ReadFailedException.Reason.UNREADABLE;
    if (policy.outcome() == OnError.Outcome.SKIP && !unreadable) {
      LOG.warn("{} It is skipped.", account, cause);
      return new Skip();
    }
    if (deadLetters == null || unreadable) {
      return new Stop(stop(failure, account, cause));
    }
    var topic = deadLetters;
    Supplier<List<Outgoing<byte[], byte[]>>> letters =
        () -> failure.letters().get().stream().map(one -> one.labelled(plan.group, text)).toList();
    Function<Throwable, ReadFailedException> unstored =
        refusal -> {
          String why = Failures.translate(refusal).getMessage();
          return stop(failure, account + " Its dead letter was not stored: " + why, cause);
        };
    if (plan.transforms) {
      try {
        return new Replace(Collector.of(engine, topic, letters.get()));
      } catch (RuntimeException refusal) {
        return new Stop(unstored.apply(refusal));
      }
    }
    return new Park(
        completedFuture(letters)
            .thenApply(Supplier::get)
            .thenCompose(topic::sendAll)
            .exceptionally(
                refusal -> {
                  throw unstored.apply(refusal);
                }));
  }

  private Duration backOff(int attempt) {
    double doubledMs = Math.scalb((double) policy.firstWait().toMillis(), attempt - 1);
    return Duration.ofMillis(
        (long) Math.min(doubledMs, (double) MILLISECONDS.convert(policy.longestWait())));
  }

  private String account(Failure failure, String cause) {
    var at = failure.position();
    String verb =
        switch (failure.reason()) {
          case HANDLER -> "handle";
          case DECODING -> "decode";
          case OUT_OF_RANGE, UNREADABLE, MISPLACED_KEY -> "read";
        };
    return "%s cannot %s %s-%d at offset %d%s%s: %s."
        .formatted(
            plan.subject(),
            verb,
            at.topic(),
            at.partition(),
            at.offset(),
            failure.entries() > 1 ? " (a batch of " + failure.entries() + ")" : "",
            failure.attempt() > 1 ? " after " + failure.attempt() + " attempts" : "",
            cause.endsWith(".") ? cause.substring(0, cause.length() - 1) : cause);
  }

  private ReadFailedException stop(Failure failure, String account, Throwable cause) {
    String remedy =
        failure.reason() == ReadFailedException.Reason.UNREADABLE
            ? "Check the data with `suvanto verify`."
            : "Fix the cause and resume, seek past it, or choose to skip or dead-letter such entries.";
    return new ReadFailedException(
        failure.reason(), failure.position(), account + " " + consequence() + " " + remedy, cause);
  }

  /** The reason for a partition whose leader will not be read. */
  ReadFailedException unreadable(Position at, Fault fault) {
    return new ReadFailedException(
        ReadFailedException.Reason.UNREADABLE,
        at,
        "%s cannot read %s-%d at offset %d: %s"
            .formatted(plan.subject(), at.topic(), at.partition(), at.offset(), fault.getMessage()),
        Failures.translate(fault));
  }

  private String consequence() {
    return policy.outcome() == OnError.Outcome.FAIL
        ? "Reading has ended there."
        : "That partition is stopped there; the others go on.";
  }

  /** The failure itself, unless even showing it fails. */
  private static Throwable printable(Throwable failure) {
    try {
      failure.printStackTrace(new PrintWriter(Writer.nullWriter()));
      requireNonNull(failure.toString());
      return failure;
    } catch (Throwable another) {
      return new SuvantoException(failure.getClass().getName() + ", which cannot be shown");
    }
  }

  private static String abridged(String text) {
    return text.length() <= MAX_CAUSE_CHARS ? text : text.substring(0, MAX_CAUSE_CHARS) + "…";
  }
}
