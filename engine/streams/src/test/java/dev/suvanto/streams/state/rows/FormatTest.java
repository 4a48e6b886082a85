package dev.suvanto.streams.state.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.codec.Codec;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.MemoryStorage;
import dev.suvanto.streams.state.ByteStore.Row;
import dev.suvanto.streams.state.StoreSpec;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class FormatTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final Layout WINDOWS =
      new Layout(StoreSpec.windows("w", Codec.int32(), Codec.utf8()));
  private static final Checkpoint REACHED =
      new Checkpoint(new UUID(1, 2), new LogPosition(3, 4), 5);

  private final Folder folder = new MemoryStorage(new Random(1)).folder("state");

  @Test
  void aChangelogKeyAndItsRowsAreAsDrawn() {
    byte[] logged = Layout.loggedKey(Codec.int32().encode(258), 20, -1);
    assertThat(HEX.formatHex(logged))
        .isEqualTo("00000102" + "0000000000000014" + "ffffffffffffffff");

    String window = "8000ff0102" + "0000" + "8000000000000014" + "7fffffffffffffff";
    assertThat(dump(filled()))
        .containsExactly(
            "00="
                + "00".repeat(8)
                + "00000003"
                + "%016x%016x%016x%08x%016x".formatted(1, 2, 3, 4, 5),
            "01" + window + "=0000000000000011" + "6869",
            "028000000000000014" + window + "=0000000000000000");
  }

  @Test
  void aSnapshotMatchesTheGoldenFile() throws IOException {
    try (var file = requireNonNull(getClass().getResourceAsStream("snapshot-v1.hex"))) {
      String golden = new String(file.readAllBytes(), UTF_8).strip();

      assertThat(HEX.formatHex(snapshotOf(filled()))).isEqualTo(golden);
      assertThat(dump(read(HEX.parseHex(golden)))).isEqualTo(dump(filled()));
    }
  }

  @Test
  void everyCutAndEveryChangedByteOfASnapshotIsNoticed() throws IOException {
    byte[] whole = snapshotOf(filled());
    for (int at = 0; at < whole.length; at++) {
      byte[] cut = Arrays.copyOf(whole, at);
      byte[] changed = whole.clone();
      changed[at] ^= (byte) (1 << (at % 8));

      assertThatThrownBy(() -> read(cut)).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> read(changed)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void aSnapshotTakesManyBlocksAndRowsLargerThanOne() throws IOException {
    var store = new HeapStore(1);
    for (int key = 1; key < 8; key++) {
      var value = new byte[key * 200_000];
      new Random(key).nextBytes(value);
      store.write(List.of(new Row(new byte[] {1, (byte) key}, value)));
    }

    assertThat(dump(read(snapshotOf(store))).equals(dump(store))).isTrue();
  }

  private static HeapStore filled() {
    var store = new HeapStore(1);
    byte[] key = WINDOWS.rowKeyOfLogged(Layout.loggedKey(Codec.int32().encode(258), 20, -1));
    new Rows("w", WINDOWS, store)
        .write(List.of(new Row(key, Layout.rowValue(17, "hi".getBytes(UTF_8), 0, 2))), REACHED);
    return store;
  }

  private static List<String> dump(HeapStore store) {
    return store.scan(new byte[0], Layout.endOfIndex(), true, 100).stream()
        .map(row -> HEX.formatHex(row.key()) + "=" + HEX.formatHex(row.value()))
        .toList();
  }

  private byte[] snapshotOf(HeapStore store) throws IOException {
    try (var file = folder.file("written")) {
      SnapshotFile.write(store.snapshot(), file);
    }
    return folder.read("written").orElseThrow();
  }

  private HeapStore read(byte[] bytes) throws IOException {
    folder.replace("read", bytes);
    try (var file = folder.file("read")) {
      return SnapshotFile.read(file, 2);
    }
  }
}
