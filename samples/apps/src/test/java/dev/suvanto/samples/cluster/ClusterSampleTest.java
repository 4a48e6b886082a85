package dev.suvanto.samples.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("integration")
class ClusterSampleTest {
  @Test
  void anotherNodeLeadsAndNothingIsLost(@TempDir Path directory) throws Exception {
    var printed = new ByteArrayOutputStream();
    new ClusterSample(new PrintStream(printed, true, UTF_8)).run(directory);
    assertThat(printed.toString(UTF_8))
        .matches("(?s).*Node (\\d) has been killed.*Node (?!\\1)\\d leads now.*Nothing was lost.*");
  }
}
