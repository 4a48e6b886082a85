package dev.suvanto.bench.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.bench.harness.Method;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps each operation and its result check working, on one broker. The figures mean nothing. */
@Tag("integration")
class OperationsTest {
  private static Method method;

  @BeforeAll
  static void chooseMethod(@TempDir Path scratch) {
    method = new Method(Method.Effort.TINY, scratch, new PrintWriter(Writer.nullWriter()));
  }

  @AfterAll
  static void stopBroker() throws IOException {
    Operations.stopBroker();
  }

  static Stream<Named<Operation>> operations() {
    return Operations.ALL.stream().map(each -> Named.of(each.name(), (Operation) each));
  }

  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  @ParameterizedTest
  @MethodSource("operations")
  void bothSidesGiveTheExpectedResult(Operation operation) throws Exception {
    assertThat(operation.suvanto(method)).isPositive();
    assertThat(operation.peer(method)).isPositive();
  }
}
