package dev.suvanto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** On a real disk, what compaction and retention remove is really gone, while the engine runs. */
class FreedSpaceTest {
  private static final TopicSpec<String, String> PLAIN =
      TopicSpec.of("t", Codec.utf8(), Codec.utf8()).partitions(1);
  private static final String SECRET = "correct horse battery staple";

  @TempDir Path directory;

  @Test
  void aDeletedSecretIsInNoFileAfterTheMaximumLag() throws IOException {
    try (var engine = Suvanto.open(directory)) {
      var topic = engine.topic(PLAIN.compacted());
      join(topic.send("a", SECRET));
      join(topic.send("a", null));
      assertThat(filesHolding(SECRET)).isNotEmpty();

      join(engine.admin().alterTopic("t", Map.of("max.compaction.lag.ms", "200"), Set.of()));

      awaitNoFileHolding(SECRET);
    }
  }

  /** Linux alone shows the files that are deleted but still held, and so still take space. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void retentionFreesTheSpaceOfARecordDatedInTheFarFuture() throws IOException {
    try (var engine = Suvanto.open(directory)) {
      var topic = engine.topic(PLAIN.setting("segment.bytes", "1000000"));
      join(topic.send(Outgoing.of("a", SECRET).at(Instant.parse("2200-01-01T00:00:00Z"))));
      for (int i = 0; i < 10; i++) {
        join(topic.send("b", SECRET.repeat(10_000)));
      }
      join(topic.reader().stopAtEnd().forEach(entry -> {}).done());
      var segments = filesHolding(SECRET);
      assertThat(segments).hasSizeGreaterThan(2);

      join(engine.admin().alterTopic("t", Map.of("retention.ms", "1000"), Set.of()));

      awaitNoFileHolding(SECRET);
      await()
          .ignoreException(NoSuchFileException.class)
          .untilAsserted(
              () ->
                  assertThat(heldByThisProcess())
                      .doesNotContain(
                          segments.stream().map(Path::toString).toArray(String[]::new)));
    }
  }

  private void awaitNoFileHolding(String text) {
    await()
        .ignoreExceptionsMatching(
            e -> e instanceof NoSuchFileException || e instanceof UncheckedIOException)
        .untilAsserted(() -> assertThat(filesHolding(text)).isEmpty());
  }

  private List<Path> filesHolding(String text) throws IOException {
    var holding = new ArrayList<Path>();
    try (var paths = Files.walk(directory.toRealPath())) {
      for (var file : paths.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, ISO_8859_1).contains(text)) {
          holding.add(file);
        }
      }
    }
    return holding;
  }

  /** The names of all mapped and open files. */
  private static String heldByThisProcess() throws IOException {
    var names = new StringBuilder(Files.readString(Path.of("/proc/self/maps")));
    try (var descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (var descriptor : descriptors.toList()) {
        names.append('\n').append(Files.readSymbolicLink(descriptor));
      }
    }
    return names.toString();
  }

  private static void join(CompletionStage<?> stage) {
    stage.toCompletableFuture().join();
  }
}
