package dev.suvanto.engine.journal;

import static scala.jdk.javaapi.FutureConverters.asScala;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Entities;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.actors.fault.Spelling;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.persistence.SelectedSnapshot;
import org.apache.pekko.persistence.SnapshotMetadata;
import org.apache.pekko.persistence.SnapshotSelectionCriteria;
import org.apache.pekko.persistence.snapshot.japi.SnapshotStore;
import scala.concurrent.Future;

/** {@code suvanto.snapshot-store}. */
final class SnapshotPlugin extends SnapshotStore {
  /** A snapshot travels between nodes as one message. */
  private static final int MAX_BYTES = 48 << 20;

  private final ActorSystem system = context().system();
  private final Executor dispatcher = context().dispatcher();
  private final Payloads payloads = Payloads.of(system);

  @Override
  public Future<Optional<SelectedSnapshot>> doLoadAsync(
      String id, SnapshotSelectionCriteria criteria) {
    return asScala(
        JournalClient.guard(
            () ->
                read(id, new Question.Load(id, boundsOf(criteria)))
                    .thenApplyAsync(
                        found ->
                            found
                                .filter(Answer.Snapshot.class::isInstance)
                                .map(answer -> select(id, (Answer.Snapshot) answer)),
                        dispatcher)));
  }

  @Override
  public Future<Void> doSaveAsync(SnapshotMetadata metadata, Object snapshot) {
    return asScala(JournalClient.guard(() -> save(metadata, snapshot).thenAccept(done -> {})));
  }

  /** An entity has one snapshot for a sequence number, so a timestamp of zero stands for any. */
  @Override
  public Future<Void> doDeleteAsync(SnapshotMetadata metadata) {
    long number = metadata.sequenceNr();
    long timeMs = metadata.timestamp();
    return forget(
        metadata.persistenceId(),
        timeMs == 0
            ? new Question.Criteria(number, number, Long.MIN_VALUE, Long.MAX_VALUE)
            : new Question.Criteria(number, number, timeMs, timeMs));
  }

  @Override
  public Future<Void> doDeleteAsync(String id, SnapshotSelectionCriteria criteria) {
    return forget(id, boundsOf(criteria));
  }

  private CompletionStage<Answer> save(SnapshotMetadata metadata, Object snapshot) {
    var id = metadata.persistenceId();
    byte[] value = payloads.snapshot(new Payloads.State(snapshot, metadata.metadata()));
    if (value.length > MAX_BYTES) {
      throw new RefusedException(
          RefusedException.Reason.TOO_LARGE,
          "The snapshot of %s takes %,d bytes, and the store takes %,d. It was not saved, and the earlier ones are kept. Split the entity."
              .formatted(Spelling.quote(id), value.length, MAX_BYTES));
    }
    var save = new Question.Save(id, metadata.sequenceNr(), metadata.timestamp(), value);
    return JournalClient.of(system).write(Entities.SNAPSHOTS, id, save);
  }

  private Future<Void> forget(String id, Question.Criteria criteria) {
    return asScala(
        JournalClient.guard(
            () -> read(id, new Question.Forget(id, criteria)).thenAccept(done -> {})));
  }

  private CompletionStage<Optional<Answer>> read(String id, Question question) {
    return JournalClient.of(system).read(Entities.SNAPSHOTS, id, question);
  }

  private SelectedSnapshot select(String id, Answer.Snapshot found) {
    var state = payloads.state(found.value());
    return new SelectedSnapshot(
        new SnapshotMetadata(id, found.sequenceNr(), found.timestampMs(), state.metadata()),
        state.snapshot());
  }

  private static Question.Criteria boundsOf(SnapshotSelectionCriteria criteria) {
    return new Question.Criteria(
        criteria.minSequenceNr(),
        criteria.maxSequenceNr(),
        criteria.minTimestamp(),
        criteria.maxTimestamp());
  }
}
