package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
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
class TableCommandTest {
  private static final String OLD_B =
      "{\"key\":\"b\",\"value\":{\"k\":\"b\",\"at\":\"2024-01-01\"}}";
  private static final String A = "{\"key\":\"@a\",\"value\":{\"k\":\"@a\",\"at\":\"2024-01-02\"}}";
  private static final String B = "{\"key\":\"b\",\"value\":{\"k\":\"b\",\"at\":\"2024-01-03\"}}";

  @Parameter Shell.Way way;
  @TempDir Path folder;
  private Shell shell;

  @AfterEach
  void stop() {
    shell.close();
  }

  @BeforeEach
  void fillTopic() {
    shell = new Shell(folder, way);
    shell
        .run("topic create t --compact --partitions 2 --config min.cleanable.dirty.ratio=1")
        .lines();
    String rows = "k,at\nb,2024-01-01\n@a,2024-01-02\nb,2024-01-03\n";
    shell.pipe(rows, "produce t --key k --time at").lines();
  }

  @Test
  void printsTheLatestValuesByKey() {
    assertThat(shell.run("table t").lines()).containsExactly(A, B);
    assertThat(shell.run("table t @a").lines()).containsExactly(A);
    assertThat(shell.run("table t c\033[2J").failure()).contains("Key 'c\\u001b[2J' has no value");
  }

  @Test
  void printsATableOfManyPagesWhole() {
    List<String> keys = IntStream.range(100_000, 140_000).mapToObj(Integer::toString).toList();
    shell.run("topic create wide").lines();
    shell.pipe("k\n" + String.join("\n", keys), "produce wide --key k").lines();

    assertThat(shell.run("table wide").lines().stream().map(line -> line.substring(8, 14)).toList())
        .isEqualTo(keys);
  }

  @Test
  void looksBackUntilCompactionHasPassed() {
    assertThat(shell.run("table t --as-of 2024-01-02").lines()).containsExactly(A, OLD_B);
    assertThat(shell.run("table t b --as-of 02/01/2024 --time-format dmy").lines())
        .containsExactly(OLD_B);

    assertThat(shell.run("compact t").lines())
        .singleElement()
        .asString()
        .matches("Compacted .t. from \\d+ bytes to \\d+ bytes.");

    assertThat(shell.run("consume t").lines()).hasSize(2);
    assertThat(shell.run("table t").lines()).containsExactly(A, B);
    assertThat(shell.run("table t --as-of 2024-01-02").failure()).contains("2024-01-03");
  }
}
