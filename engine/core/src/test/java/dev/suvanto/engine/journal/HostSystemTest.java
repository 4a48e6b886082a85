package dev.suvanto.engine.journal;

import static dev.suvanto.engine.journal.Host.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.serialization.SerializationExtension;
import org.apache.pekko.serialization.SerializerWithStringManifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the plugins do to the ActorSystem that they are in. */
class HostSystemTest {
  private static final String CLUSTER =
      """
      pekko.actor.provider = cluster
      pekko.remote.artery.canonical { hostname = "127.0.0.1", port = 0 }
      pekko.cluster.jmx.enabled = off
      suvanto.cluster.found = on
      """;

  /** A host's serializer that has the offsets' usual id. */
  public static final class Rival extends SerializerWithStringManifest {
    @Override
    public int identifier() {
      return -7;
    }

    @Override
    public String manifest(Object value) {
      return "";
    }

    @Override
    public byte[] toBinary(Object value) {
      return new byte[0];
    }

    @Override
    public Object fromBinary(byte[] bytes, String manifest) {
      return "rival";
    }
  }

  @TempDir Path folder;

  @Test
  void aClusterMemberStartsItsEngineUnasked() {
    try (var host = new Host(folder.resolve("data"), CLUSTER)) {
      assertThat(folder.resolve("data")).isNotEmptyDirectory();

      var cluster = Cluster.get(host.system);
      cluster.join(cluster.selfAddress());
      host.persist("Cart|a", 1, "one");
      assertThat(await(Suvanto.get(host.system).admin().listNodes())).hasSize(1);
    }
  }

  @Test
  void noOtherSystemDoes() {
    var otherPlugins = "pekko.persistence { journal.plugin = a, snapshot-store.plugin = b }";

    new Host(folder.resolve("data"), "").close();
    new Host(folder.resolve("data"), CLUSTER + otherPlugins).close();

    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anEngineThatCannotStartLeavesItsSystemRunning() throws IOException {
    try (var host = new Host(Files.createFile(folder.resolve("file")), CLUSTER)) {
      assertThatThrownBy(() -> Suvanto.get(host.system)).isInstanceOf(RefusedException.class);
    }
  }

  @Test
  void theOffsetsSerializerGivesWayToTheHosts() {
    var settings =
        """
        pekko.actor.serializers.rival = "%s"
        suvanto.query.offset-serializer-id = -8
        """
            .formatted(Rival.class.getName());
    try (var host = new Host(folder, settings)) {
      var serialization = SerializationExtension.get(host.system);
      byte[] offset = serialization.serialize(VectorOffset.START).get();

      assertThat(serialization.deserialize(offset, -8, "v").get()).isEqualTo(VectorOffset.START);
      assertThat(serialization.deserialize(offset, -7, "").get()).isEqualTo("rival");
    }
  }
}
