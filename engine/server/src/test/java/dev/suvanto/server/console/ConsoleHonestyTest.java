package dev.suvanto.server.console;

import static dev.suvanto.server.console.Site.join;
import static dev.suvanto.server.console.Site.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What is old or unknown does not pass for fresh, and nothing is asked but what was meant. */
class ConsoleHonestyTest extends BrowserCase {
  /** Evaluates an expression in which {@code it} is one of the console's modules. */
  private static Object ask(String module, String expression) {
    return browser.run("return import('/console/" + module + "').then(it => " + expression + ")");
  }

  @Test
  void aServerThatHangsIsNotHealthyAndIsFoundAgainThoughItNeverAnswers() throws IOException {
    try (var wire = new Wire(site(""))) {
      browser.open(wire.page("nodes"));
      browser.sees("main", "Healthy", "Node 1");

      wire.losing = true;
      browser.sees(".heading", "Awaiting an answer");
      browser.run("const real = AbortSignal.timeout; AbortSignal.timeout = () => real(2000)");
      browser.sees("main", "No answer", "has not answered", "is from", "Node 1");
      int lost = wire.lost.get();
      Browser.eventually(() -> assertThat(wire.lost).hasValueGreaterThan(lost));

      wire.losing = false;
      browser.sees(".heading", "Healthy");
    }
  }

  @Test
  void aPausedConsoleSaysSinceWhenAndVouchesForNothing() {
    browser.open(site("").root());
    browser.sees("main", "Everything is healthy");
    browser.press("p");
    browser.sees(".heading", "As of", "Paused");
    assertThat(browser.texts("main").get(0)).doesNotContainIgnoringCase("healthy");
    browser.press("p");
    browser.sees("main", "Everything is healthy");
  }

  @Test
  void aTopicThatCannotBeDescribedIsNoLongerInSync() {
    var site = site("");
    site.topic(text("notes"));
    site.topic(text("orders"));
    browser.open(site.page("topics"));
    browser.sees(ROWS, "notes In sync", "orders In sync");
    browser.run(
        "const real = fetch; fetch = (url, how) => url.endsWith('/notes') ? Promise.reject() : real(url, how)");
    browser.sees(ROWS, "notes Unknown", "orders In sync");
  }

  @Test
  void aGroupStuckOnABinaryRecordWithoutAKeyIsDiagnosedWhateverTheBrowsersClockSays() {
    var site = site("");
    var blobs = site.topic(TopicSpec.of("blobs", Codec.utf8(), Codec.bytes()));
    join(blobs.send(Outgoing.of(null, new byte[] {-1, -2, -3})));
    blobs
        .group("readers")
        .onError(OnError.stopPartition().retries(0))
        .forEach(
            entry -> {
              throw new IllegalStateException("unreadable");
            });
    browser.open(site.page("groups/readers"));
    browser.sees(".evidence", "none", "base64", "//79");

    browser.run("const real = Date.now; Date.now = () => real() + 3 * 86_400_000");
    Browser.eventually(
        () ->
            assertThat(ask("format.js", "it.since(new Date())")).asString().doesNotContain("days"));
    browser.sees(".notice", "Waiting for");
    Browser.eventually(() -> assertThat(browser.texts(".notice").get(0)).doesNotContain("days"));
  }

  @Test
  void dotsDoNotLeadToAnotherCallNorADayThatNoMonthHasToAnotherDay() {
    var site = site("");
    join(site.topic(text("records").compacted()).send("../a%2Fb+c &d=#.", "found"));
    browser.open(site.page("topics/records/table?key=..%2Fa%252Fb%2Bc+%26d%3D%23."));
    browser.sees(".whole", "../a%2Fb+c &d=#.", "found");

    browser.open(site.page("topics/./records"));
    browser.sees("[role=alert]", "cannot ask for the name '.'");
    browser.open(site.page("topics/records/records?start=time&at=2030-02-31"));
    browser.sees("[role=alert]", "'2030-02-31' is not a time");
  }

  @Test
  void amongManyTopicsThoseInViewAreKeptFreshAndTheOthersTakeTurns() {
    var site = site("");
    IntStream.range(100, 400)
        .mapToObj(n -> site.engine.admin().createTopic("t" + n, 1, Map.of()))
        .toList()
        .forEach(Site::join);
    browser.open(site.page("nodes"));
    browser.run(
        """
        const real = fetch;
        window.asked = {};
        fetch = (url, how) => {
          const name = url.split('/').at(-1);
          asked[name] = (asked[name] ?? 0) + 1;
          if (name === 't399' && asked[name] === 2) window.inView = asked.t100;
          return real(url, how);
        };
        """);
    browser.open(site.page("topics"));
    Browser.eventually(() -> assertThat(browser.run("return 'inView' in window")).isEqualTo(true));
    assertThat((Long) browser.run("return inView")).isGreaterThan(3);
  }

  @Test
  void aSweepEndsAtItsFirstFailure() {
    browser.open(site("").root());
    String sweep =
        """
        { let asked = 0;
          const ask = async n => { asked++; if (n === 0) throw new Error(); };
          return it.forEach([...Array(1000).keys()], ask)
              .catch(() => new Promise(done => setTimeout(done))).then(() => asked); }
        """;
    assertThat((Long) ask("api.js", sweep)).isLessThan(10);
  }

  @Test
  void aWatermarkOfAnotherDayOrOfAFinishedRunIsNotATimeOfToday() {
    browser.open(site("").root());
    String shown = "it.briefly(it.leastWatermark([{watermark: '%s'}]))";
    assertThat(ask("watermark.js", shown.formatted("2001-02-03T04:05:06Z")))
        .isEqualTo("2001-02-03");
    var end = Instant.ofEpochMilli(Long.MAX_VALUE);
    assertThat(ask("watermark.js", shown.formatted(end))).isEqualTo("at the end");
  }
}
