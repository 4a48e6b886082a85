package dev.suvanto.testkit;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.Backups;
import dev.suvanto.admin.Verification;
import dev.suvanto.admin.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole engine on two real directories. Renaming the cold one stands for unmounting it. */
class ColdFilesTest {
  private static final TopicSpec<String, String> NOTES = ColdTopic.named("notes");

  @TempDir Path root;
  private Path cold;

  @BeforeEach
  void mount() throws IOException {
    cold = Files.createDirectory(root.resolve("cold"));
  }

  private Config settings(String more) {
    return ConfigFactory.parseString(more)
        .withFallback(ConfigFactory.parseMap(Map.of("directory", cold.toString(), "after", "0s")))
        .atPath("suvanto.cold");
  }

  private List<Path> coldSegments() throws IOException {
    try (var files = Files.walk(cold)) {
      return files.filter(file -> file.getFileName().toString().startsWith("tail-")).toList();
    }
  }

  @Test
  void aPowerCutInMidMoveLosesNothing() throws IOException {
    try (var test = RealEngine.start(settings("max-bytes-per-second = 100"))) {
      var notes = new ColdTopic(test, NOTES);
      notes.send("a", "b");
      test.advance(ofSeconds(1));
      assertThat(coldSegments()).as("a copy that waits for the throttle").hasSize(1);
      assertThat(notes.log().coldBytes()).isZero();

      test.faults().powerCut();
      Files.write(coldSegments().get(0), new byte[7]);
      test.faults().restart();
      assertThat(notes.read()).containsExactly("a", "b");
      test.advance(ofMinutes(2));

      assertThat(notes.log().coldBytes()).isEqualTo(notes.log().sizeBytes());
      test.faults().powerCut();
      test.faults().restart();
      assertThat(notes.read()).containsExactly("a", "b");
    }
  }

  @Test
  void kafkaClientsReadColdRecordsAndSitOutAMissingMount() throws IOException {
    try (var test = RealEngine.start(settings(""))) {
      new ColdTopic(test, NOTES).send("a", "b", "c");
      test.advance(ofSeconds(1));
      assertThat(coldSegments()).hasSize(2);
      Map<String, Object> config = Map.of("bootstrap.servers", test.kafka());
      try (var consumer =
          new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
        var partition = new TopicPartition("notes", 0);
        consumer.assign(List.of(partition));
        consumer.seek(partition, 0);
        var away = Files.move(cold, root.resolve("away"));
        while (new ColdTopic(test, NOTES).status().trouble().isEmpty()) {
          assertThat(consumer.poll(Duration.ofMillis(20))).isEmpty();
        }
        Files.move(away, cold);

        var keys = new ArrayList<String>();
        while (keys.size() < 3) {
          consumer.poll(ofSeconds(1)).forEach(record -> keys.add(record.key()));
        }
        assertThat(keys).containsExactly("a", "b", "c");
        assertThat(consumer.offsetsForTimes(Map.of(partition, 0L)).get(partition).offset())
            .isZero();
      }
    }
  }

  @Test
  void retentionAndDeletionFreeTheColdDirectory() throws IOException {
    try (var test = RealEngine.start(settings(""))) {
      new ColdTopic(test, ColdTopic.named("brief").retention(ofMinutes(1))).send("a", "b");
      new ColdTopic(test, NOTES).send("a", "b");
      test.advance(ofSeconds(1));
      assertThat(coldSegments()).hasSize(2);

      test.advance(ofMinutes(1));
      assertThat(coldSegments()).hasSize(1);
      test.await(test.engine().admin().deleteTopic("notes"));
      test.awaitIdle();

      assertThat(coldSegments()).isEmpty();
    }
  }

  @Test
  void verifyFindsTheColdPartItselfAndRepairsNothingWithoutIt() throws IOException {
    try (var test = RealEngine.start(settings(""))) {
      var notes = new ColdTopic(test, NOTES);
      notes.send("a", "b", "c");
      test.advance(ofSeconds(1));
      test.faults().crash();
      assertThat(Verifier.verify(test.directory())).isEqualTo(new Verification(1, 1, 3, List.of()));

      var away = Files.move(cold, root.resolve("away"));
      Files.createDirectory(cold);
      var found = Verifier.repair(test.directory());
      assertThat(found.problems())
          .hasSize(2)
          .allMatch(problem -> !problem.repaired() && problem.description().contains("is empty"));
      Files.delete(cold);
      Files.move(away, cold);

      // As a command with --data opens it.
      try (var offline = Suvanto.open(test.directory())) {
        List<String> keys = new CopyOnWriteArrayList<>();
        var reader = offline.topic(NOTES).reader().startAt(Start.oldest()).stopAtEnd();
        reader.forEach(entry -> keys.add(entry.key())).done().toCompletableFuture().join();
        assertThat(keys).containsExactly("a", "b", "c");
      }
      assertThat(coldSegments()).as("only a named directory is moved to").hasSize(2);
    }
  }

  @Test
  void aBackupHoldsColdRecordsAndFailsWithoutThem() throws IOException {
    var backups = root.resolve("backups");
    try (var test = RealEngine.start(settings(""))) {
      new ColdTopic(test, NOTES).send("a", "b", "c");
      test.advance(ofSeconds(1));
      var away = Files.move(cold, root.resolve("away"));
      assertThatThrownBy(() -> test.await(test.engine().admin().backup(backups)))
          .hasMessageContaining("does not exist");
      Files.move(away, cold);

      test.await(test.engine().admin().backup(backups));
    }
    Files.move(cold, root.resolve("gone"));
    Backups.restore(backups, root.resolve("restored"));

    assertThat(Verifier.verify(root.resolve("restored")))
        .isEqualTo(new Verification(1, 1, 3, List.of()));
  }

  @Test
  void badSettingsAreRefusedByNameAndLeaveTheDirectoryFree() throws IOException {
    var data = root.resolve("data");
    Files.delete(cold);
    assertThatThrownBy(() -> Suvanto.open(data, settings("")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(cold.toString());
    Files.createDirectory(cold);
    for (String bad : List.of("after = soon", "readers = 0", "check-interval = 0s")) {
      assertThatThrownBy(() -> Suvanto.open(data, settings(bad)))
          .hasMessageContaining("suvanto.cold." + bad.substring(0, bad.indexOf(' ')));
    }

    Suvanto.open(data, settings("after = never")).close();
  }
}
