package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever a key, a value or a name holds, it is printed as text, in results and in errors. */
class TerminalSafetyTest {
  private static final String STEERING = "x\033[2J\007\u009b31m\u202e";

  @ParameterizedTest
  @EnumSource
  void noCommandPrintsAControlCharacter(Shell.Way way, @TempDir Path folder) {
    try (var shell = new Shell(folder, way)) {
      shell.run("topic create t").lines();
      shell.pipe("k,v\n" + STEERING + "," + STEERING + "\n", "produce t --key k").lines();

      var outputs =
          List.of(
              shell.run("consume t"),
              shell.run("table t"),
              shell.run("table t", STEERING + "?"),
              shell.run("topic describe", STEERING),
              shell.run("topic create", STEERING),
              shell.run("consume t --group", STEERING),
              shell.run("group describe", STEERING),
              shell.run("group describe --json", STEERING),
              shell.run("topic list", "--" + STEERING),
              shell.pipe(STEERING + "\n1\n", "produce t --key absent"));

      assertThat(outputs)
          .allSatisfy(
              ran ->
                  assertThat(ran.out() + ran.err())
                      .contains("[2J")
                      .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]"));
    }
  }
}
