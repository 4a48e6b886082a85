package dev.suvanto.mirror;

import static dev.suvanto.kafka.Served.await;
import static dev.suvanto.mirror.Clusters.numbers;
import static dev.suvanto.mirror.Clusters.send;
import static dev.suvanto.mirror.Clusters.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.admin.Backups;
import dev.suvanto.kafka.KafkaListener;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One side of a mirror goes back to a backup. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AfterRestoreTest {
  private static final String LISTENS = "suvanto.kafka.listen = \"127.0.0.1:0\"";

  @TempDir Path root;

  @Test
  void aRestoredCopyCatchesUpAndARestoredSourceThatHasGrownAgainIsRefused() {
    try (var there = open("source", LISTENS);
        var here = open("copy", Clusters.QUICK)) {
      send(there, "t", 0, 5);
      mirror(there, here);
      await(there.admin().backup(root.resolve("source backups")));
      await(here.admin().backup(root.resolve("copy backups")));
      send(there, "t", 5, 10);
      mirror(there, here);

      try (var copy = restored("copy", Clusters.QUICK)) {
        mirror(there, copy);
        assertThat(values(copy, "t")).isEqualTo(numbers(0, 10));
      }
      try (var source = restored("source", LISTENS)) {
        send(source, "t", 100, 120);
        assertThatThrownBy(() -> mirror(source, here))
            .hasMessageContaining("has lost records that were already copied");
        assertThat(values(here, "t")).isEqualTo(numbers(0, 10));
      }
    }
  }

  private Suvanto open(String name, String settings) {
    return Suvanto.open(root.resolve(name), ConfigFactory.parseString(settings));
  }

  private Suvanto restored(String name, String settings) {
    Backups.restore(root.resolve(name + " backups"), root.resolve("restored " + name));
    return open("restored " + name, settings);
  }

  private static void mirror(Suvanto from, Suvanto to) {
    var address = KafkaListener.of(from).orElseThrow().bootstrapServers();
    await(to.run(Mirror.from(address, "t").named("t").once()).done());
  }
}
