package dev.suvanto.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.Verifier;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does to real files what a power cut may do to the bytes that were never forced. */
class TornTailTest {
  private static final TopicSpec<Integer, String> LOG =
      TopicSpec.of("log", Codec.int32(), Codec.utf8())
          .setting("flush.ms", "3600000")
          .setting("segment.bytes", "1000000");
  private static final int PAGE_BYTES = 4096;

  /** A record's last byte, and the padding of its excerpt. */
  private static final int TRAILER_BYTES = 4;

  @TempDir Path directory;
  private final SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));

  /** All that the log may hold, of which it must hold the first {@link #forced}. */
  private final List<String> sent = new ArrayList<>();

  private String folder = "no log yet";
  private int forced;
  private int lost;

  @Test
  void aFewTornTailsCostOnlyWhatWasNotForced() throws IOException {
    tearRepeatedly(8);
  }

  @Test
  @Tag("soak")
  void manyTornTailsCostOnlyWhatWasNotForced() throws IOException {
    tearRepeatedly(100);
  }

  private void tearRepeatedly(int rounds) throws IOException {
    for (int round = 0; round < rounds; round++) {
      var marker = "forced in round " + round;
      var older = segments();
      try (var engine = (Engine) Suvanto.open(directory)) {
        checkRecovery(engine);
        write(engine, marker);
        var catalog = engine.context().node().catalog().state();
        folder = catalog.existingTopic(LOG.name()).partition(0).folder();
        join(engine.crash());
      }
      for (var segment : segments()) {
        if (!older.contains(segment)) {
          tear(segment, marker);
        }
      }
    }
    try (var engine = Suvanto.open(directory)) {
      checkRecovery(engine);
    }
    assertThat(lost).isPositive();
    assertThat(Verifier.verify(directory).problems()).isEmpty();
  }

  private void write(Suvanto engine, String marker) {
    durability(engine, "disk");
    send(engine, "x".repeat(random.nextInt(100_000)) + marker);
    forced = sent.size();
    durability(engine, "memory");
    // Batches on both sides of the size from which they are written through the file.
    for (int count = random.nextInt(1, 40); count > 0; count--) {
      send(engine, count + "y".repeat(random.nextInt(random.nextBoolean() ? 2_000 : 300_000)));
    }
    // The group gets past what will be lost, and must come back for what takes its place.
    join(engine.topic(LOG).group("all").stopAtEnd().forEach(entry -> {}).done());
  }

  private void checkRecovery(Suvanto engine) {
    var found = new ArrayList<String>();
    join(engine.topic(LOG).reader().stopAtEnd().forEach(entry -> found.add(entry.value())).done());
    assertThat(found.size()).isBetween(forced, sent.size());
    assertThat(found.equals(sent.subList(0, found.size())))
        .as("a prefix of what was sent")
        .isTrue();
    lost += sent.size() - found.size();
    sent.subList(found.size(), sent.size()).clear();

    var news = new ArrayList<Long>();
    long offset = sent.size();
    send(engine, "after the cut");
    join(engine.topic(LOG).group("all").stopAtEnd().forEach(e -> news.add(e.offset())).done());
    assertThat(news).containsExactly(offset);
  }

  private void tear(Path segment, String marker) throws IOException {
    String content;
    try (var in = Files.newInputStream(segment)) {
      content = new String(in.readNBytes(1_100_000), ISO_8859_1);
    }
    int markerAt = content.indexOf(marker);
    int from = markerAt < 0 ? 0 : markerAt + marker.length() + TRAILER_BYTES;
    int end = content.lastIndexOf('y');
    if (end <= from) {
      return;
    }
    int at = random.nextInt(8) == 0 ? from : random.nextInt(from, end);
    try (var file = new RandomAccessFile(segment.toFile(), "rw")) {
      file.seek(at);
      switch (random.nextInt(4)) {
        case 0 -> file.setLength(at);
        case 1 -> file.write(new byte[end - at + TRAILER_BYTES]);
        case 2 -> file.write(new byte[PAGE_BYTES]);
        default -> {}
      }
    }
  }

  private List<Path> segments() throws IOException {
    try (var files = Files.walk(directory)) {
      return files.filter(file -> isOfLog(file)).sorted().toList();
    }
  }

  private boolean isOfLog(Path file) {
    return file.toString().endsWith(".cq4") && file.toString().contains(folder);
  }

  private void send(Suvanto engine, String value) {
    assertThat(join(engine.topic(LOG).send(0, value)).offset()).isEqualTo(sent.size());
    sent.add(value);
  }

  private static void durability(Suvanto engine, String durability) {
    join(engine.admin().alterTopic(LOG.name(), Map.of("durability", durability), Set.of()));
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
