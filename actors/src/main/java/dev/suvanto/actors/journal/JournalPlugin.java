package dev.suvanto.actors.journal;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.FutureConverters.asScala;

import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.persistence.AtomicWrite;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.journal.japi.AsyncWriteJournal;
import scala.concurrent.Future;

/** Pekko's way to a {@link Journal}. A write that goes wrong always fails; none is rejected. */
final class JournalPlugin extends AsyncWriteJournal {
  /** The log admits one writer at a time, so Pekko's filter sees them all as one. */
  private static final String WRITER = "coordinator";

  private final OpenJournals journals = OpenJournals.of(context().system());

  @Override
  public Future<Iterable<Optional<Exception>>> doAsyncWriteMessages(Iterable<AtomicWrite> writes) {
    CompletionStage<Void> written = CompletableFuture.completedStage(null);
    var accepted = new ArrayList<Optional<Exception>>();
    for (var write : writes) {
      for (var message : asJava(write.payload())) {
        written =
            written
                .thenCompose(previous -> journals.find(write.persistenceId()))
                .thenCompose(journal -> journal.append((Entry) message.payload()));
      }
      accepted.add(Optional.empty());
    }
    return asScala(written.thenApply(all -> accepted));
  }

  @Override
  public Future<Long> doAsyncReadHighestSequenceNr(String id, long fromSequenceNr) {
    return asScala(history(id).thenApply(History::sequenceNr));
  }

  @Override
  public Future<Void> doAsyncReplayMessages(
      String id,
      long fromSequenceNr,
      long toSequenceNr,
      long max,
      Consumer<PersistentRepr> replay) {
    return asScala(
        history(id)
            .thenAccept(
                history ->
                    history.changes().stream()
                        .filter(change -> change.sequenceNr() >= fromSequenceNr)
                        .filter(change -> change.sequenceNr() <= toSequenceNr)
                        .limit(max)
                        .map(change -> message(id, change))
                        .forEachOrdered(replay)));
  }

  @Override
  public Future<Void> doAsyncDeleteMessagesTo(String id, long toSequenceNr) {
    return asScala(
        CompletableFuture.failedStage(
            new UnsupportedOperationException("Only a snapshot trims the journal")));
  }

  private CompletionStage<History> history(String id) {
    return journals.find(id).thenCompose(OpenJournals.Open::history);
  }

  private static PersistentRepr message(String id, Entry change) {
    return PersistentRepr.apply(
        change, change.sequenceNr(), id, "", false, ActorRef.noSender(), WRITER);
  }
}
