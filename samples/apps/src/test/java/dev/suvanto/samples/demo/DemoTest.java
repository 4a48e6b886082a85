package dev.suvanto.samples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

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

  @Test
  void staysOpenWithTrafficAPipelineAndOneStuckGroup(@TempDir Path directory) throws Exception {
    var printed = new ByteArrayOutputStream();
    var demo = new Demo(directory, new PrintStream(printed, true, UTF_8));
    var closing = new CompletableFuture<Void>();
    var open =
        CompletableFuture.runAsync(() -> demo.stayOpen(closing), run -> new Thread(run).start());
    try {
      var patience = await().atMost(Duration.ofSeconds(60));
      var address = Pattern.compile("http://127\\.0\\.0\\.1:\\d+/");
      var said = patience.until(() -> address.matcher(printed.toString(UTF_8)), Matcher::find);
      var console = URI.create(said.group());

      assertThat(get(console)).contains("<title>Suvanto</title>");
      patience.untilAsserted(
          () -> {
            assertThat(get(console.resolve("v1/groups")))
                .containsOnlyOnce("\"stuck\":true")
                .contains("No exchange rate for FIM");
            assertThat(get(console.resolve("v1/pipelines/sales/stores/by-country")))
                .contains("\"key\":\"FI\"");
            assertThat(get(console.resolve("v1/tables/views/row?key=visitor-0"))).contains("count");
          });
    } finally {
      closing.complete(null);
      open.join();
    }
  }

  private static String get(URI url) throws IOException, InterruptedException {
    return CLIENT.send(HttpRequest.newBuilder(url).build(), BodyHandlers.ofString()).body();
  }
}
