package dev.suvanto.testkit.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Position;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  @TempDir Path directory;

  private static Script everyKindOfEvent() {
    var s = new Script(Script.COMPACTED);
    var a = s.put("ä\n", 0);
    s.pass(1);
    var member = s.member(Trait.COMMITS_BY_HAND);
    member.handling(a.entry(), a.write().id());
    member.handled(a.entry().position());
    member.commit(a.entry().position()).end(Outcome.OK);
    s.history.assignments(Map.of(member, Set.of(Script.PARTITION)));
    s.history.committed("g", Script.PARTITION, 1);
    member.caughtUp(0);
    member.sought(0);
    member.lapsed();
    member.left();
    s.table(a);
    var unit = s.history.claim("id").begin();
    unit.committing();
    unit.failed(new IllegalStateException());
    s.history.derivation("t", "u").output(a.entry(), a.write().id());
    s.history.settled(Script.PARTITION, 1, 2);
    s.history.damaged("t", 0);
    s.suffer(Trouble.CRASH);
    s.history.finished();
    return s;
  }

  @Test
  void theFormatIsAsItWas() throws Exception {
    var golden = Path.of(getClass().getResource("history-v1.jsonl").toURI());
    var history = everyKindOfEvent().history;
    var lines = new StringWriter();
    history.writeTo(lines);
    assertThat(lines).hasToString(Files.readString(golden));
    assertThat(History.read(List.of(golden)).events()).isEqualTo(history.events());
  }

  @Test
  void theFilesOfSeveralProcessesAreJudgedTogether() throws IOException {
    var ticks = new AtomicLong();
    InstantSource clock = () -> Instant.ofEpochMilli(ticks.incrementAndGet());
    var files = List.of(directory.resolve("reader"), directory.resolve("writer"));
    try (var readerLines = Files.newBufferedWriter(files.get(0));
        var writerLines = Files.newBufferedWriter(files.get(1))) {
      new History(clock, 1, writerLines).write("p", "t", "k", false).ok(new Position("t", 0, 0));
      writerLines.write("{\"event\":\"Sen");
      new History(clock, 2, readerLines).reader("r", "t").caughtUp(0);
    }
    assertThat(Checker.check(History.read(files)))
        .extracting(Violation::kind)
        .containsExactly(Violation.Kind.LOST_WRITE);
  }

  @Test
  void badFilesAreRefused() throws IOException {
    var file = Files.writeString(directory.resolve("file"), "{\"history\":2}\n");
    assertThatThrownBy(() -> History.read(List.of(file))).hasMessageContaining("is no history");
    Files.writeString(file, "{\"history\":1}\n{\"event\":\"Ended\",\"at\":0}\n");
    assertThatThrownBy(() -> History.read(List.of(file))).hasMessageContaining("Line 2");
    Files.writeString(file, "{\"history\":1}\n{\"event\":\"Lapsed\",\"at\":0,\"reader\":7}\n");
    assertThatThrownBy(() -> Checker.check(History.read(List.of(file))))
        .hasMessageContaining("refers to 7");
  }

  @Test
  void aFailureGivesTheSeedTheCommandAndAHistoryThatFailsByItself() throws IOException {
    var s = new Script(Script.PLAIN);
    var w = s.fill(1000);
    s.audit(Stream.of(w).filter(item -> item.entry().offset() != 500).toArray(Script.Item[]::new));
    var evidence = Checker.check(s.history).get(0).evidence();
    assertThat(evidence).hasSize(8);
    assertThatThrownBy(() -> Checker.verify(s.history, 42, "replay 42"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("Seed 42", "t-0@500", evidence.get(3), "replay 42");
    var file =
        Files.writeString(
            directory.resolve("file"), "{\"history\":1}\n" + String.join("\n", evidence));
    assertThat(Checker.check(History.read(List.of(file))))
        .extracting(Violation::kind)
        .containsExactly(Violation.Kind.LOST_WRITE);
  }

  /** Work that grew with readers times records would take ten thousand million steps. */
  @Test
  void manyReadersCrossALongCompactedLog() {
    var s = new Script(Script.COMPACTED);
    int records = 200_000;
    var last = IntStream.range(0, records).mapToObj(i -> s.put("k", i)).toList().get(records - 1);
    for (int reader = 0; reader < 50_000; reader++) {
      s.audit(last);
    }
    assertThat(s.kinds()).isEmpty();
    s.audit();
    assertThat(s.kinds()).containsExactly(Violation.Kind.LOST_WRITE);
  }

  @Test
  void maximaAgreeWithAScan() {
    var random = new SplittableRandom(1);
    for (int length = 0; length < 40; length++) {
      var row = random.ints(length, 0, 10).toArray();
      for (int from = 0; from <= length; from++) {
        int bound = random.nextInt(10);
        assertThat(new Maxima(row).firstAbove(bound, from))
            .isEqualTo(
                IntStream.range(from, length).filter(i -> row[i] > bound).findFirst().orElse(-1));
      }
    }
  }
}
