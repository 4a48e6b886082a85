package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.raft.RaftFiles;
import dev.suvanto.actors.catalog.raft.StoredLog;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.pcollections.TreePMap;

/**
 * The catalog in a backup, and the lone node that is made of it.
 *
 * <p>The original went on after the backup, and clients and databases remember what it told them.
 * So the copy is another cluster, whose epochs and producer ids {@link Leap} past any that the
 * original can have reached. A reader that comes with a later position then learns that the log was
 * cut.
 */
public final class CatalogCopy {
  private CatalogCopy() {}

  /** In the {@link StateFormat}. */
  public static byte[] encode(CatalogState state) {
    var out = new Encoder();
    StateFormat.write(out, state);
    return out.toBytes();
  }

  public static CatalogState decode(byte[] bytes) {
    return StateFormat.read(new Decoder(bytes));
  }

  /** Whether a topic's settings keep it from serving on one node. */
  public static boolean needsMoreNodes(TopicInfo topic) {
    return topic.settings().minInSync(1) > 1;
  }

  /** Durably fills an empty folder with the files of a new node that holds every partition. */
  public static void restore(
      CatalogState original, Folder folder, Leap leap, RandomGenerator random) throws IOException {
    var identity = new UUID(random.nextLong(), random.nextLong());
    // Topics' ids count up from the first half.
    var clusterId = new UUID(original.clusterId().getMostSignificantBits(), random.nextLong());
    var machine = new CatalogMachine((id, outcomes, after) -> {});
    machine.adopt(
        new CatalogMachine.Image(
            0, TreePMap.empty(), alone(original, identity, leap).foundedAs(clusterId)));
    try (var files = RaftFiles.open(new StoredLog(folder, false), identity, 0)) {
      files.foundOn(machine.snapshot());
    }
  }

  private static CatalogState alone(CatalogState original, UUID identity, Leap leap) {
    var node =
        new NodeInfo(
            original.lastNodeId() + 1,
            identity,
            1,
            Optional.empty(),
            "",
            true,
            NodeInfo.State.UP,
            false,
            true,
            Optional.empty());
    var topics =
        original.topics().stream()
            .map(
                topic ->
                    topic.with(
                        topic.partitions().stream()
                            .map(partition -> on(node.id(), partition, topic.settings(), leap))
                            .toList()))
            .toList();
    return original
        .with(TreePMap.singleton(node.id(), node), topics)
        .withNextProducerId(leap.producerId(original.nextProducerId()));
  }

  private static PartitionInfo on(
      int node, PartitionInfo before, TopicSettings settings, Leap leap) {
    return new PartitionInfo(
        node,
        leap.leaderEpoch(before.leaderEpoch()),
        before.partitionEpoch() + 1,
        settings.minInSync(1),
        List.of(node),
        List.of(node),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        false);
  }
}
