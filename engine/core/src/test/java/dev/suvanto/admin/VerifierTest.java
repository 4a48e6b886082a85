package dev.suvanto.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.Verification.Problem;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifierTest {
  private static final TopicSpec<String, String> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.utf8());

  @TempDir Path directory;

  @BeforeEach
  void writeThreeOrders() {
    try (var engine = Suvanto.open(directory)) {
      for (var value : List.of("first", "second", "third")) {
        engine.topic(ORDERS).send("k", value).toCompletableFuture().join();
      }
    }
  }

  private List<String> orders() {
    var values = new ArrayList<String>();
    try (var engine = Suvanto.open(directory)) {
      var reading = engine.topic(ORDERS).reader().stopAtEnd().forEach(e -> values.add(e.value()));
      reading.done().toCompletableFuture().join();
    }
    return values;
  }

  private void spoil(String fileEnding, String text) throws IOException {
    Path path;
    try (var files = Files.walk(directory)) {
      path = files.filter(file -> file.toString().endsWith(fileEnding)).findFirst().orElseThrow();
    }
    try (var file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(Files.readString(path, ISO_8859_1).indexOf(text));
      file.write('#');
    }
  }

  @Test
  void aSoundDirectoryIsCountedAndAnOpenOrEmptyOneIsRefused(@TempDir Path empty) {
    assertThat(Verifier.verify(directory)).isEqualTo(new Verification(1, 1, 3, List.of()));

    try (var engine = Suvanto.open(directory)) {
      engine.ready().toCompletableFuture().join();
      assertThatThrownBy(() -> Verifier.repair(directory)).isInstanceOf(RefusedException.class);
    }
    assertThatThrownBy(() -> Verifier.verify(empty)).hasMessageContaining("no data directory");
    assertThat(empty).isEmptyDirectory();
  }

  @Test
  void damageIsNamedByTopicAndRepairKeepsTheRest() throws IOException {
    spoil(".cq4", "second");
    spoil("raft.main", "orders");

    var found = Verifier.verify(directory);
    assertThat(found.sound()).isFalse();
    assertThat(found.problems())
        .extracting(Problem::subject)
        .containsExactly("catalog", "orders-0");
    assertThat(Verifier.verify(directory)).isEqualTo(found);

    assertThat(Verifier.repair(directory).problems()).hasSize(2).allMatch(Problem::repaired);
    assertThat(Verifier.verify(directory).problems()).isEmpty();
    assertThat(orders()).containsExactly("first", "third");
  }

  @Test
  void aLostCatalogIsNotRepairedAndCostsNoLog() throws IOException {
    Files.delete(directory.resolve("catalog/raft.main"));
    Files.delete(directory.resolve("catalog/raft.mirror"));

    assertThatThrownBy(this::orders).hasMessageContaining("catalog is missing");
    var found = Verifier.repair(directory);

    assertThat(found.sound()).isFalse();
    assertThat(found.records()).isEqualTo(3);
  }

  @Test
  void aFolderOfSomebodyElseIsReportedAndNeverDeleted() throws IOException {
    var notes = Files.createDirectory(directory.resolve("notes")).resolve("todo");
    Files.writeString(notes, "keep me");

    assertThatThrownBy(this::orders).hasMessageContaining("'notes'");
    assertThat(Verifier.repair(directory).problems())
        .singleElement()
        .matches(problem -> problem.subject().equals("notes") && !problem.repaired());

    assertThat(notes).hasContent("keep me");
  }
}
