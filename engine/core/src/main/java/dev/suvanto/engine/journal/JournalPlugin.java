package dev.suvanto.engine.journal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.FutureConverters.asScala;

import com.typesafe.config.Config;
import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.RefusedException;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Loop;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.engine.Failures;
import dev.suvanto.persistence.journal.Event;
import dev.suvanto.persistence.journal.Scribe;
import dev.suvanto.persistence.journal.StoredEvent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.persistence.AtomicWrite;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.journal.japi.AsyncWriteJournal;
import scala.concurrent.Future;

/**
 * {@code suvanto.journal}. A write is rejected only for what it holds, before any of it is sent.
 * Whatever else goes wrong fails it, which stops its entity, since the outcome may be unknown.
 */
final class JournalPlugin extends AsyncWriteJournal {
  private static final int MAX_REJECTED_WRITERS = 4_096;

  private record Writer(String persistenceId, String uuid) {}

  private final ActorSystem system = context().system();
  private final Payloads payloads = Payloads.of(system);
  private final Convoy convoy = new Convoy(context().dispatcher());
  private final Executor replays;

  /**
   * The last stored sequence number of each writer whose latest events were rejected. Its next
   * write skips their numbers, and must still be refused if another writer has used them.
   */
  private final Map<Writer, Long> rejected = new LinkedHashMap<>();

  /**
   * The write that each entity has under way. One that restarts meanwhile must recover those
   * events, or it would start from a state that is already old, and its next write would be
   * refused.
   */
  private final Map<String, CompletionStage<?>> writing = new ConcurrentHashMap<>();

  JournalPlugin(Config config) {
    replays = system.dispatchers().lookup(config.getString("replay-dispatcher"));
  }

  @Override
  public Future<Iterable<Optional<Exception>>> doAsyncWriteMessages(Iterable<AtomicWrite> writes) {
    var results = new ArrayList<Optional<Exception>>();
    var runs = new ArrayList<Run>(1);
    for (var write : writes) {
      var writer = new Writer(write.persistenceId(), write.payload().head().writerUuid());
      Long stored = rejected.isEmpty() ? null : rejected.remove(writer);
      long after = stored == null ? write.lowestSequenceNr() - 1 : stored;
      try {
        add(new Run(write.persistenceId(), after, encode(write)), runs);
        results.add(Optional.empty());
      } catch (SuvantoException rejection) {
        results.add(Optional.of(rejection));
        remember(writer, after);
      }
    }
    var stored = store(runs);
    for (var run : runs) {
      var id = run.persistenceId;
      writing.put(id, stored);
      stored.whenComplete((done, failure) -> writing.remove(id, stored));
    }
    return asScala(JournalClient.guard(() -> stored.thenApply(done -> results)));
  }

  @Override
  public Future<Long> doAsyncReadHighestSequenceNr(String persistenceId, long fromSequenceNr) {
    return asScala(
        afterWrite(persistenceId, () -> JournalClient.of(system).highest(persistenceId)));
  }

  @Override
  public Future<Void> doAsyncReplayMessages(
      String persistenceId, long from, long to, long max, Consumer<PersistentRepr> replay) {
    var id = EntityId.of(persistenceId);
    Consumer<StoredEvent> deliver = event -> replay.accept(payloads.message(persistenceId, event));
    return asScala(
        JournalClient.guard(
            () -> {
              var client = JournalClient.of(system);
              return client
                  .locate(EntityId.topicOf(id.type()), id.key())
                  .thenCompose(
                      found ->
                          found
                              .map(at -> new EntityCursor(client, at, id.key(), from, to, false))
                              .map(cursor -> replay(cursor, max, deliver))
                              .orElseGet(() -> completedFuture(null)));
            }));
  }

  @Override
  public Future<Void> doAsyncDeleteMessagesTo(String persistenceId, long to) {
    var id = EntityId.of(persistenceId);
    var delete = new Question.DeleteTo(id.key(), to);
    return asScala(
        afterWrite(
            persistenceId,
            () ->
                JournalClient.of(system)
                    .read(EntityId.topicOf(id.type()), id.key(), delete)
                    .thenAccept(done -> {})));
  }

  private <T> CompletionStage<T> afterWrite(String id, Supplier<CompletionStage<T>> call) {
    var write = writing.get(id);
    return JournalClient.guard(
        write == null
            ? call
            : () -> write.handle((done, failure) -> id).thenCompose(over -> call.get()));
  }

  private CompletionStage<Void> replay(EntityCursor cursor, long max, Consumer<StoredEvent> to) {
    var left = new AtomicLong(max);
    return Loop.whilst(
        () -> left.get() > 0,
        () ->
            cursor
                .next()
                .thenAcceptAsync(
                    page -> {
                      page.ifPresent(events -> events.stream().limit(left.get()).forEach(to));
                      left.addAndGet(-page.map(events -> (long) events.size()).orElse(left.get()));
                    },
                    replays));
  }

  private List<Event> encode(AtomicWrite write) {
    var events = new ArrayList<Event>(write.size());
    for (var message : asJava(write.payload())) {
      events.add(payloads.event(message));
    }
    return events;
  }

  /** Atomic writes that follow one another go together, while they fit in a batch. */
  private static void add(Run next, List<Run> runs) {
    if (next.bytes > Scribe.MAX_APPEND_BYTES) {
      throw new RefusedException(
          RefusedException.Reason.TOO_LARGE,
          "The events that %s persists at once take about %,d bytes, and the journal takes %,d. None was stored. Persist fewer or smaller events at a time."
              .formatted(Spelling.quote(next.persistenceId), next.bytes, Scribe.MAX_APPEND_BYTES));
    }
    var last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (last != null
        && last.persistenceId.equals(next.persistenceId)
        && last.events.get(last.events.size() - 1).sequenceNr() == next.after
        && last.bytes + next.bytes <= Scribe.MAX_APPEND_BYTES) {
      last.events.addAll(next.events);
      last.bytes += next.bytes;
    } else {
      runs.add(next);
    }
  }

  private void remember(Writer writer, long after) {
    rejected.put(writer, after);
    if (rejected.size() > MAX_REJECTED_WRITERS) {
      rejected.remove(rejected.keySet().iterator().next());
    }
  }

  private CompletionStage<Answer> store(List<Run> runs) {
    CompletionStage<Answer> stored = completedFuture(Answer.DONE);
    for (var run : runs) {
      stored = stored.thenCompose(earlier -> store(run));
    }
    return stored;
  }

  private CompletionStage<Answer> store(Run run) {
    var id = EntityId.of(run.persistenceId);
    var append = new Question.Append(id.key(), run.after, run.events, false);
    var client = JournalClient.of(system);
    var write = client.prepare(EntityId.topicOf(id.type()), id.key(), append);
    return convoy
        .join(client.engine().stage(), client.node().entities()::together, run.persistenceId, write)
        .exceptionally(
            failure -> {
              throw explain(run.persistenceId, Failures.translate(failure));
            });
  }

  /** A write that went from leader to leader may have been stored by any of them. */
  private static SuvantoException explain(String persistenceId, SuvantoException failure) {
    var subject = "The events of " + Spelling.quote(persistenceId);
    if (failure instanceof RefusedException refused
        && refused.reason() != RefusedException.Reason.UNAVAILABLE
        && refused.reason() != RefusedException.Reason.CLOSED) {
      return new RefusedException(
          refused.reason(), subject + " were refused. " + refused.getMessage(), refused);
    }
    return new OutcomeUnknownException(
        subject + " may or may not be stored; its next recovery will tell. " + failure.getMessage(),
        failure);
  }

  /** Events of one entity that are stored together, unless it has one past {@code after}. */
  private static final class Run {
    final String persistenceId;
    final long after;
    final List<Event> events;
    long bytes;

    Run(String persistenceId, long after, List<Event> events) {
      this.persistenceId = persistenceId;
      this.after = after;
      this.events = events;
      for (var event : events) {
        bytes += event.maxBytes() + 3L * persistenceId.length();
      }
    }
  }
}
