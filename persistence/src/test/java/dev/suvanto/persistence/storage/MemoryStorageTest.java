package dev.suvanto.persistence.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MemoryStorageTest {
  private static byte[] filled(int length, int value) {
    var bytes = new byte[length];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }

  private static byte[] afterPowerCut(long seed) throws IOException {
    var storage = new MemoryStorage(new Random(seed));
    var file = storage.folder("f").file("x");
    file.write(0, filled(100, 1));
    file.force();
    file.write(100, filled(4_000, 2));
    storage.powerCut();
    return storage.folder("f").read("x").orElseThrow();
  }

  @Test
  void aPowerCutKeepsForcedBytesAndLosesTearsOrKeepsTheRest() throws IOException {
    var fates = new HashSet<String>();
    for (int seed = 0; seed < 100; seed++) {
      byte[] left = afterPowerCut(seed);
      assertThat(left).startsWith(filled(100, 1)).isEqualTo(afterPowerCut(seed));
      String rest = new String(left, 100, left.length - 100, ISO_8859_1);
      fates.add(
          rest.isEmpty()
              ? "lost"
              : rest.contains("\0\2")
                  ? "holed"
                  : rest.equals("\2".repeat(4_000)) ? "kept" : "torn");
    }
    assertThat(fates).containsExactlyInAnyOrder("lost", "holed", "kept", "torn");
  }

  @Test
  void aPowerCutMayUndoUnforcedCreationsAndDeletions() throws IOException {
    var listings = new HashSet<List<String>>();
    var random = new Random(1);
    for (int round = 0; round < 40; round++) {
      var storage = new MemoryStorage(random);
      var folder = storage.folder("f");
      folder.replace("deleted", new byte[1]);
      folder.delete("deleted");
      folder.createSegment("new").force();
      storage.powerCut();
      listings.add(folder.list());
    }
    assertThat(listings)
        .containsExactlyInAnyOrder(
            List.of(), List.of("deleted"), List.of("new"), List.of("deleted", "new"));
  }

  @Test
  void theHarshestPowerCutLeavesOnlyWhatWasForced() throws IOException {
    for (int seed = 0; seed < 20; seed++) {
      var storage = new MemoryStorage(new Random(seed));
      var folder = storage.folder("f");
      var file = folder.file("x");
      file.write(0, filled(100, 1));
      file.force();
      file.write(50, filled(4_000, 2));
      folder.createSegment("new").force();
      storage.powerCutLosingAll();

      assertThat(folder.list()).containsExactly("x");
      assertThat(folder.read("x").orElseThrow()).isEqualTo(filled(100, 1));
    }
  }

  @Test
  void aCrashKeepsEverythingButOpenFiles() throws IOException {
    var storage = new MemoryStorage(new Random(1));
    var file = storage.folder("f").file("x");
    file.write(0, new byte[] {5});
    storage.crash();

    assertThat(storage.folder("f").read("x").orElseThrow()).containsExactly(5);
    assertThatThrownBy(file::force).isInstanceOf(IOException.class);
  }

  @Test
  void aForceAfterAFailedOneSucceedsWithoutStoringItsBytes() throws IOException {
    var storage = new MemoryStorage(new Random(1));
    var file = storage.folder("f").file("x");
    file.write(0, new byte[] {5});
    storage.failForces(1);
    assertThatThrownBy(file::force).isInstanceOf(IOException.class);
    file.force();
    assertThat(file.read(0, 1)).containsExactly(5);

    storage.powerCut();
    assertThat(storage.folder("f").read("x").orElseThrow()).containsExactly(0);
  }
}
