package dev.suvanto.actors.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.SegmentCache;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DivergenceTest {
  private final MemoryStorage storage = new MemoryStorage(new SplittableRandom(1));

  /** A log is written as the leader epoch of each of its records. */
  @ParameterizedTest
  @CsvSource({
    // x at 1 in epoch 1 and z in epoch 3, against y at 1 in epoch 2.
    "113, 12, 1, 1",
    "113, 11, 2, 0",
    "113, '', 0, 0",
    "113, 1111, 2, 1",
    "33, 12, 0, 1",
    "'', 12, 0, 1",
    "11335, 12244, 1, 2",
    "1, 13, 1, 1"
  })
  void aFollowerCutsBackToWhatItShares(String theirs, String ours, long shared, int cuts)
      throws IOException {
    var leader = log("leader", theirs);
    var follower = log("follower", ours);
    int made = 0;
    for (var objection = ask(leader, follower);
        objection.isPresent();
        objection = ask(leader, follower)) {
      follower.truncateTo(Divergence.cut(follower, objection.get()));
      assertThat(++made).isLessThanOrEqualTo(cuts);
    }
    assertThat(follower.endOffset()).isEqualTo(shared);
    assertThat(made).isEqualTo(cuts);
  }

  private static Optional<Message.Diverged> ask(Log leader, Log follower) {
    return Divergence.find(
        leader,
        new Message.Follow(
            1,
            new PartitionId(new UUID(0, 0), "t", 0),
            9,
            new NodeSession(2, 1),
            follower.lastEpochUpTo(Integer.MAX_VALUE),
            follower.endOffset(),
            false));
  }

  private Log log(String name, String epochs) throws IOException {
    var settings = new LogSettings(1 << 20, 1_000, 1_000);
    var log = Log.open(storage.folder(name), settings, new SegmentCache(1 << 20), 0);
    for (int offset = 0; offset < epochs.length(); offset++) {
      var builder = new BatchBuilder(0);
      builder.append(0, null, new byte[1], List.of());
      var batch = builder.build(Origin.NONE, Compression.NONE);
      batch.assign(offset, epochs.charAt(offset) - '0');
      log.append(batch, 0);
    }
    return log;
  }
}
