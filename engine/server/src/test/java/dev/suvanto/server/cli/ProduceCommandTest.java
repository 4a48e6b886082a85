package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.server.output.Messages;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Shell.Way.class)
class ProduceCommandTest {
  @Parameter Shell.Way way;
  @TempDir Path folder;
  private Shell shell;

  @AfterEach
  void stop() {
    shell.close();
  }

  @BeforeEach
  void createTopic() {
    shell = new Shell(folder, way);
    shell.run("topic create t --config max.message.bytes=2000").lines();
  }

  @Test
  void rowsBecomeRecordsAndTheWholeFileSettlesItsDates() throws IOException {
    String file = shell.file("a.CSV", "Zip;Day\r\n00501;01/02/2024\r\né;13/02/2024 10:30\r\n");

    assertThat(shell.run("produce t --key zip --time day", file).lines())
        .containsExactly("Wrote 2 records to 't'.");
    assertThat(shell.run("consume t").out())
        .isEqualTo(
            """
            {"partition":0,"offset":0,"timestamp":"2024-02-01T00:00:00Z","key":"00501","value":{"Zip":"00501","Day":"01/02/2024"}}
            {"partition":0,"offset":1,"timestamp":"2024-02-13T10:30:00Z","key":"é","value":{"Zip":"é","Day":"13/02/2024 10:30"}}
            """);
  }

  @Test
  void aBadFileWritesNothing() throws IOException {
    String good = "k,at\n" + "a,2024-01-01\n".repeat(5000);
    String command = "produce t --key k --time at";

    assertThat(shell.run(command, shell.file("ragged.csv", good + "b\n")).failure())
        .contains("ragged.csv, line 5002: the row has 1 cell", "Nothing was written.");
    assertThat(shell.run(command, shell.file("a.csv", good + "b,01/02/2024\n")).failure())
        .contains("line 5002", "--time-format", "Nothing was written.");
    assertThat(
            shell
                .run(command, shell.file("a.csv", good + "b".repeat(1000) + ",2024-01-01"))
                .failure())
        .contains("line 5002", "max.message.bytes", "Nothing was written.");
    assertThat(shell.run("consume t").lines()).isEmpty();
  }

  @Test
  void badStandardInputSaysHowMuchWasWritten() {
    assertThat(shell.pipe("{\"a\":1}\n{\"a\":2}\n{\"a\":\n{\"a\":4}\n", "produce t").failure())
        .contains("Standard input, line 3:", "Wrote 2 records to 't' before that.");
    assertThat(shell.run("consume t").lines()).hasSize(2);
  }

  @Test
  void anInterruptEndsAWaitForInputAndSaysHowMuchWasWritten() {
    var interrupted = new CompletableFuture<Void>();
    var released = new CompletableFuture<Integer>();
    var silent =
        new InputStream() {
          @Override
          public int read() {
            interrupted.complete(null);
            return released.join();
          }

          @Override
          public int read(byte[] into, int start, int length) {
            return read();
          }
        };
    var in = new SequenceInputStream(new ByteArrayInputStream("a\nb\n".getBytes(UTF_8)), silent);

    var ran = shell.run(in, new ByteArrayOutputStream(), interrupted, "produce t --format lines");
    released.complete(-1);

    assertThat(ran.failure()).contains("Interrupted. Wrote 2 records");
    assertThat(shell.run("consume t").lines()).hasSize(2);
  }

  /** The record passes its check, and is then refused by a send buffer that is too small for it. */
  @Test
  void aSendThatFailsPartWayIsCountedExactly() throws IOException {
    shell.run("topic create big --partitions 3").lines();
    shell.stopServer();
    String rows = "small\n".repeat(20_000);
    String file = shell.file("a.txt", rows + "x".repeat(900_000) + "\n" + rows);
    String failure;
    System.setProperty("suvanto.producer.buffer-size", "800k");
    ConfigFactory.invalidateCaches();
    try {
      failure = shell.run("produce big --format lines", file).failure();
    } finally {
      System.clearProperty("suvanto.producer.buffer-size");
      ConfigFactory.invalidateCaches();
    }

    List<String> stored = shell.run("consume big").lines();
    assertThat(stored).hasSizeBetween(20_000, 39_999).allMatch(line -> line.contains("small"));
    assertThat(failure)
        .contains("buffer")
        .endsWith(
            "Wrote "
                + Messages.count(stored.size(), "record")
                + " to 'big', not necessarily the first ones.\n");
  }

  @Test
  void manyRowsKeepTheirOrder() {
    List<String> rows = IntStream.range(0, 25_000).mapToObj(Integer::toString).toList();

    assertThat(shell.pipe(String.join("\n", rows), "produce t --format lines").out())
        .contains("25,000");
    assertThat(
            shell.run("consume t --group g").lines().stream()
                .map(line -> line.replaceAll(".*:|}", ""))
                .toList())
        .isEqualTo(rows);
    assertThat(shell.run("consume t").lines()).isEqualTo(shell.run("consume t --group h").lines());
  }

  @Test
  void refusesWhatIsMissing() {
    shell.run("topic create keyed --compact").lines();

    assertThat(shell.pipe("a\n", "produce keyed").failure()).contains("compacted", "--key");
    assertThat(shell.run("produce t nowhere.csv").failure()).contains("nowhere.csv does not exist");
    assertThat(shell.pipe("a\n", "produce other").failure())
        .contains("suvanto topic create other " + String.join(" ", shell.where()));
    assertThat(shell.run("topic list --json").lines()).hasSize(2);
  }
}
