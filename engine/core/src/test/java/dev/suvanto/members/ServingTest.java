package dev.suvanto.members;

import static dev.suvanto.members.Members.GUEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a leader takes from other nodes, and what it keeps for them. */
class ServingTest {
  private final Members cluster = new Members(1, "suvanto.routing.max-open-requests = 20");
  private final Node guest = cluster.node(GUEST);
  private final PartitionId log =
      cluster.await(guest.catalog().createTopic("log", 1, Map.of())).partition(0);

  private CompletableFuture<Long> append(PartitionId partition) {
    var builder = new BatchBuilder(64);
    builder.append(5, null, new byte[] {1}, List.of());
    var stored = new CompletableFuture<Long>();
    guest
        .partitions()
        .append(
            partition,
            builder.build(Origin.NONE, Compression.NONE),
            OptionalInt.empty(),
            new AppendListener() {
              @Override
              public void stored(long baseOffset, int leaderEpoch) {
                stored.complete(baseOffset);
              }

              @Override
              public void failed(Fault fault) {
                stored.completeExceptionally(fault);
              }
            });
    return stored;
  }

  private Cancellable fetch(long offset, List<FetchResult> results) {
    var request =
        new FetchRequest(LogPosition.at(offset), Integer.MAX_VALUE, Isolation.COMMITTED, true);
    return guest.partitions().fetch(log, request, results::add);
  }

  @Test
  void everyRequestWorksFromAnotherNode() {
    var offsets = List.of(append(log), append(log), append(log));
    assertThat(offsets.stream().map(cluster::await)).containsExactly(0L, 1L, 2L);
    var partitions = guest.partitions();
    assertThat(cluster.await(partitions.positionAt(log, 6)).offset()).isEqualTo(3);
    var status = cluster.await(partitions.deleteBefore(log, 1));
    assertThat(status.startOffset()).isEqualTo(1);
    var leader = cluster.node(cluster.leaderOf("log", 0));
    assertThat(cluster.await(partitions.describe(log)))
        .isEqualTo(cluster.await(leader.partitions().describe(log)));
    var results = new ArrayList<FetchResult>();
    fetch(0, results);
    cluster.until(() -> !results.isEmpty());
    assertThat(results).containsExactly(new FetchResult.OutOfRange(status));
  }

  @Test
  void onlyItsCoordinatorChangesAJournal() {
    var journal = guest.catalog().state().existingTopic("__groups").partition(0);
    assertThatThrownBy(() -> cluster.await(append(journal)))
        .hasMessageContaining("its own coordinator");
    assertThatThrownBy(() -> cluster.await(guest.partitions().deleteBefore(journal, 0)))
        .hasMessageContaining("its own coordinator");
    var disguised = new PartitionId(journal.topicId(), "log", 0);
    assertThatThrownBy(() -> cluster.await(append(disguised))).hasMessageContaining("another name");
  }

  @Test
  void waitingFetchesAreLimitedAndCancellingFreesTheirPlaces() {
    var results = new ArrayList<FetchResult>();
    var fetches = IntStream.range(0, 20).mapToObj(i -> fetch(0, results)).toList();
    cluster.advanceMs(1_000);
    assertThatThrownBy(() -> cluster.await(append(log))).hasMessageContaining("max-open-requests");
    fetches.subList(1, 20).forEach(Cancellable::cancel);
    assertThat(cluster.await(append(log))).isZero();
    cluster.advanceMs(1_000);
    assertThat(results).singleElement().isInstanceOf(FetchResult.Fetched.class);
  }
}
