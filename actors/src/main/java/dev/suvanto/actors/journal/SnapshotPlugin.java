package dev.suvanto.actors.journal;

import static scala.jdk.javaapi.FutureConverters.asScala;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.persistence.SelectedSnapshot;
import org.apache.pekko.persistence.SnapshotMetadata;
import org.apache.pekko.persistence.SnapshotSelectionCriteria;
import org.apache.pekko.persistence.snapshot.japi.SnapshotStore;
import scala.concurrent.Future;

/** Pekko's way to the one snapshot that a {@link Journal} keeps. */
final class SnapshotPlugin extends SnapshotStore {
  private final OpenJournals journals = OpenJournals.of(context().system());

  @Override
  public Future<Optional<SelectedSnapshot>> doLoadAsync(
      String id, SnapshotSelectionCriteria criteria) {
    return asScala(
        journals
            .find(id)
            .thenCompose(OpenJournals.Open::history)
            .thenApply(history -> history.snapshot().map(snapshot -> selected(id, snapshot))));
  }

  @Override
  public Future<Void> doSaveAsync(SnapshotMetadata metadata, Object snapshot) {
    return asScala(
        journals
            .find(metadata.persistenceId())
            .thenCompose(journal -> journal.snapshot((Entry) snapshot)));
  }

  /** Pekko asks for this after a failed save, whose pieces recovery passes over anyway. */
  @Override
  public Future<Void> doDeleteAsync(SnapshotMetadata metadata) {
    return asScala(CompletableFuture.<Void>completedStage(null));
  }

  @Override
  public Future<Void> doDeleteAsync(String id, SnapshotSelectionCriteria criteria) {
    return asScala(
        CompletableFuture.failedStage(
            new UnsupportedOperationException("Only a snapshot replaces a snapshot")));
  }

  private static SelectedSnapshot selected(String id, Entry snapshot) {
    return SelectedSnapshot.create(new SnapshotMetadata(id, snapshot.sequenceNr(), 0), snapshot);
  }
}
