package dev.suvanto.actors.journal;

import static dev.suvanto.actors.journal.Entry.Kind.CHANGE;
import static dev.suvanto.actors.journal.Entry.Kind.SNAPSHOT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Fragments as bytes, and the history that they add up to. */
class HistoryTest {
  private final History history = new History();

  @Test
  void fragmentsMatchTheGoldenFile() throws IOException {
    var fragments =
        List.of(
            new Fragment(CHANGE, 5, 9, 0, 1, bytes("change")),
            new Fragment(SNAPSHOT, 5, 11, 1, 2, bytes("end")));
    try (var file = requireNonNull(getClass().getResourceAsStream("fragments-v1.hex"))) {
      var golden =
          new String(file.readAllBytes(), UTF_8).lines().map(HexFormat.of()::parseHex).toList();
      for (int i = 0; i < fragments.size(); i++) {
        assertThat(fragments.get(i).encode()).isEqualTo(golden.get(i));
        assertThat(Fragment.decode(ByteBuffer.wrap(golden.get(i)))).isEqualTo(fragments.get(i));
      }
      golden.get(0)[0] = 2;
      assertThatThrownBy(() -> Fragment.decode(ByteBuffer.wrap(golden.get(0))))
          .hasMessageContaining("format version 2");
    }
  }

  @Test
  void unfinishedEntriesAndMisplacedFragmentsArePassedOver() throws IOException {
    history.add(0, new Fragment(CHANGE, 1, 0, 0, 2, bytes("never finished")));
    history.add(1, new Fragment(CHANGE, 1, 1, 0, 2, bytes("a")));
    history.add(2, new Fragment(CHANGE, 1, 2, 1, 2, bytes("b")));
    history.add(3, new Fragment(CHANGE, 1, 1, 0, 1, bytes("a late writer")));
    history.add(4, new Fragment(SNAPSHOT, 1, 4, 0, 2, bytes("half")));
    history.add(5, new Fragment(CHANGE, 2, 5, 0, 1, bytes("c")));

    history.check(0);
    assertThat(history.snapshot()).isEmpty();
    assertThat(history.changes())
        .containsExactly(new Entry(CHANGE, 1, bytes("ab")), new Entry(CHANGE, 2, bytes("c")));
  }

  @Test
  void aGapOrALostStartIsDamage() {
    history.add(7, new Fragment(CHANGE, 2, 7, 0, 1, bytes("b")));
    assertThatThrownBy(() -> history.check(7)).hasMessageContaining("holds no snapshot");
    assertThatThrownBy(() -> history.check(0)).hasMessage("change 2 stands in place of 1");
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }
}
