package dev.suvanto.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.CorruptBatchException;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.batch.RawHeader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class JournalFormatTest {
  private static final Event FIRST =
      new Event(1, "w", List.of("t"), new byte[] {9}, new byte[] {1});
  private static final Event SECOND = new Event(2, "w", List.of(), new byte[0], new byte[] {2});

  private static List<Batch> golden() throws IOException {
    try (var in = JournalFormatTest.class.getResourceAsStream("journal-v1.hex")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(HexFormat.of()::parseHex)
          .map(bytes -> Batch.checked(bytes, 0, bytes.length))
          .toList();
    }
  }

  private static String hex(Batch batch) {
    return HexFormat.of()
        .formatHex(batch.array(), batch.start(), batch.start() + batch.sizeBytes());
  }

  static List<String> written() {
    var batches = new ArrayList<String>();
    var scribe = new Scribe(new Heads(), 0, 1, batch -> batches.add(hex(batch)));
    scribe.append("a", List.of(FIRST, SECOND), 100);
    scribe.save("a", 1, 50, new byte[] {3}, 101);
    scribe.save("a", 2, 51, new byte[] {4}, 102);
    scribe.deleteTo("a", 1, 103);
    scribe.forget("a", 1, 1, any -> true, 104);
    scribe.checkpointIfDue(105);
    return batches;
  }

  @Test
  void theBytesAreThoseOfVersionOne() throws IOException {
    assertThat(written()).isEqualTo(golden().stream().map(JournalFormatTest::hex).toList());
  }

  @Test
  void theLastCheckpointAloneGivesWhatTheWholeLogDoes() throws IOException {
    var log = golden();
    for (var read :
        List.of(log.subList(0, log.size() - 1), log.subList(log.size() - 1, log.size()))) {
      var heads = new Heads();
      read.forEach(heads::apply);

      assertThat(heads.eventsOf("a")).isEqualTo(new EventHead(2, 1, 1, EventHead.fingerprint("w")));
      assertThat(heads.snapshotsOf("a")).containsExactly(new SnapshotHead(2, 51, 3, 1));
      assertThat(heads.spanOf("t")).contains(new TagSpan(0, 0));
    }
  }

  @Test
  void aSnapshotThatIsCutShortDoesNotExist() {
    var batches = new ArrayList<Batch>();
    new Scribe(new Heads(), 0, 1, batches::add).save("a", 1, 0, new byte[2 << 20], 0);
    var heads = new Heads();

    batches.subList(0, batches.size() - 1).forEach(heads::apply);
    assertThat(heads.snapshotsOf("a")).isEmpty();

    heads.apply(batches.get(batches.size() - 1));
    assertThat(heads.snapshotsOf("a")).hasSize(1);
  }

  @Test
  void snapshotsStayUntilTheyAreDeletedHoweverManyThereAre() {
    var batches = new ArrayList<Batch>();
    var scribe = new Scribe(new Heads(), 0, 1, batches::add);
    var id = "a".repeat(1_000);
    for (int number = 10_000; number > 0; number--) {
      scribe.save(id, number, number % 4, new byte[1], 0);
    }
    scribe.flush();
    int beforeCheckpoint = batches.size();
    scribe.checkpointIfDue(0);
    scribe.forget(id, 3, 20, snapshot -> snapshot.timestampMs() != 1, 0);

    for (var read : List.of(batches, batches.subList(beforeCheckpoint, batches.size()))) {
      var heads = new Heads();
      read.forEach(heads::apply);

      assertThat(heads.snapshotsOf(id, 0, 21).stream().map(SnapshotHead::sequenceNr))
          .containsExactly(1L, 2L, 5L, 9L, 13L, 17L, 21L);
      assertThat(heads.snapshotsOf(id)).hasSize(10_000 - 14);
    }
  }

  @Test
  void aLaterVersionIsRefusedByNumber() {
    var builder = new BatchBuilder(64);
    var label = new byte[40];
    label[0] = 2;
    builder.append(0, new byte[1], new byte[1], List.of(new RawHeader(new byte[1], label)));

    assertThatThrownBy(() -> new Heads().apply(builder.build(Origin.NONE, Compression.NONE)))
        .isInstanceOf(CorruptBatchException.class)
        .hasMessageContaining("format version 2");
  }
}
