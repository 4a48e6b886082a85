package dev.suvanto.samples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @Test
  void countsEveryClickOnceThroughAJoinADeathAndARestart(@TempDir Path directory) throws Exception {
    var printed = new ByteArrayOutputStream();
    new Demo(directory, new PrintStream(printed, true, UTF_8)).run();

    var story = printed.toString(UTF_8).replaceAll("(?<=\\d)\\D(?=\\d{3})", "");
    assertThat(story)
        .containsSubsequence(
            "ada holds 3, ben holds 3",
            "ada holds 2, ben holds 2, cy holds 2",
            "partitions ben holds 3, cy holds 3",
            "2000 visitors and 300000 views");
    var sizes = Pattern.compile("from (\\d+) to (\\d+) bytes").matcher(story);
    assertThat(sizes.find()).isTrue();
    assertThat(Long.parseLong(sizes.group(2))).isLessThan(Long.parseLong(sizes.group(1)) / 2);
  }
}
