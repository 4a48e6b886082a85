package dev.suvanto.actors.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class HeldLogsTest {
  private final MemoryStorage storage = new MemoryStorage(new SplittableRandom(1));

  @Test
  void theListSurvivesAPowerCutInItsStatedFormat() throws IOException {
    var held = new HeldLogs(storage.folder("node"));
    for (String name : List.of("b", "gone", "a")) {
      held.add(name);
    }
    held.remove("gone");
    storage.powerCutLosingAll();
    assertThat(new HeldLogs(storage.folder("node")).all()).containsExactly("a", "b");
    byte[] stored = storage.folder("node").read(HeldLogs.FILE).orElseThrow();
    assertThat(HexFormat.of().formatHex(stored))
        .isEqualTo("0000000100000002000000016100000001621a38d803");
  }

  @Test
  void aDamagedListIsNotBelieved() throws IOException {
    new HeldLogs(storage.folder("node")).add("a");
    storage.folder("node").flipBit(HeldLogs.FILE, 12, 1);
    assertThat(new HeldLogs(storage.folder("node")).all()).isEmpty();
  }
}
