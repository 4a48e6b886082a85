package dev.suvanto.actors.catalog;

import static dev.suvanto.actors.catalog.SimulatedCatalog.MAIN;
import static dev.suvanto.actors.catalog.SimulatedCatalog.MIRROR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.NodeAddress;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

/**
 * One golden file is a lone node's, with a snapshot and each change to topics. One is a voter's.
 */
class CatalogFormatTest {
  private static final Path GOLDEN =
      Path.of("src/test/resources/dev/suvanto/actors/catalog/raft-v1.hex");

  private static final NodeAddress LISTENER = new NodeAddress("host", 9092);

  private final SimulatedCatalog node = new SimulatedCatalog(1);

  private static byte[] golden() throws IOException {
    return read(GOLDEN);
  }

  private static byte[] read(Path hex) throws IOException {
    return HexFormat.of().parseHex(String.join("", Files.readAllLines(hex)));
  }

  /** It was left as the only voter when node 1 was drained and removed. */
  @Test
  void aMembersFormatOneIsStillRead() throws IOException {
    var member = new CatalogCluster(1).host(2);
    member
        .storage
        .folder(RaftCatalog.FOLDER)
        .replace(MAIN, read(GOLDEN.resolveSibling("member-v1.hex")));

    assertThat(member.start()).isEqualTo(new NodeSession(2, 3));

    assertThat(member.state().nodes()).extracting(NodeInfo::id).containsExactly(2);
    assertThat(member.state().existingTopic("quick").partitions())
        .extracting(PartitionInfo::leader)
        .containsExactly(2);
  }

  @Test
  void formatOneIsStillRead() throws IOException {
    node.folder.replace(MAIN, golden());
    node.folder.replace(MIRROR, golden());

    assertThat(node.start()).isEqualTo(new NodeSession(1, 4));

    assertThat(node.names()).containsExactly("orders", "users");
    assertThat(node.topic("orders").settings().overrides()).isEqualTo(Map.of("flush.ms", "5"));
    assertThat(node.topic("orders").keysMoved()).isTrue();
    assertThat(node.topic("orders").partitions())
        .extracting(PartitionInfo::leaderEpoch)
        .isEqualTo(List.of(4, 3, 3));
    assertThat(node.topic("users").settings().compact()).isTrue();
    assertThat(node.catalog.state().shapes()).isEqualTo(Map.of(1L, "P", -2L, "Q"));
    assertThat(node.catalog.state().documents().all()).isEqualTo(Map.of("note/a", "x"));
    assertThat(node.await(node.catalog.newProducerId())).isEqualTo(3_000);
  }

  @Test
  void changesToListenersAndDocumentsAreStoredAsEver() throws IOException {
    var texts = Map.of("gone", Optional.<String>empty(), "note", Optional.of("x"));
    var proposal =
        new Proposal(
            new Proposal.Id(new UUID(1, 2), 3, 4),
            List.of(
                new NodeChange.Advertise(new NodeSession(1, 1), Optional.of(LISTENER)),
                new NodeChange.Advertise(new NodeSession(2, 5), Optional.empty()),
                new Documents.Put(new TreeMap<>(texts))));
    byte[] stored = read(GOLDEN.resolveSibling("listener-proposal-v1.hex"));

    assertThat(proposal.encode()).isEqualTo(stored);
    assertThat(Proposal.decode(stored)).isEqualTo(proposal);
  }

  @Test
  void aSnapshotKeepsListenersAndDocumentsAsEver() throws IOException {
    byte[] stored = read(GOLDEN.resolveSibling("listener-state-v1.hex"));

    var state = StateFormat.read(new Decoder(stored));

    assertThat(state.nodes())
        .extracting(NodeInfo::kafkaAddress)
        .containsExactly(Optional.of(LISTENER));
    assertThat(state.documents().all()).isEqualTo(Map.of("note", "x"));
    var out = new Encoder();
    StateFormat.write(out, state);
    assertThat(out.toBytes()).isEqualTo(stored);
  }

  @Test
  void aNewerFormatIsRefusedUntouched() throws IOException {
    var file = ByteBuffer.wrap(golden()).put(4, (byte) 2);
    var crc = new CRC32C();
    crc.update(file.array(), 4, 17);
    node.folder.replace(MAIN, file.putInt(0, (int) crc.getValue()).array());
    long steps = node.storage.steps();

    node.launch();

    node.assertFails(node.catalog.started(), Fault.Kind.CONFLICT, "has format 2", MAIN);
    assertThat(node.storage.steps()).isEqualTo(steps);
  }
}
