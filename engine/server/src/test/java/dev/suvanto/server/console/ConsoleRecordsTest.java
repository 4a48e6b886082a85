package dev.suvanto.server.console;

import static dev.suvanto.server.console.Site.join;
import static dev.suvanto.server.console.Site.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import dev.suvanto.Outgoing;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The record browser and table lookup. */
class ConsoleRecordsTest extends BrowserCase {
  private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

  /** Record n has the key {@code k}n, the value n and a time n seconds past noon. */
  private static void send(Topic<String, String> topic, int from, int until) {
    var records =
        IntStream.range(from, until)
            .mapToObj(n -> Outgoing.of("k" + n, String.valueOf(n)).at(NOON.plusSeconds(n)));
    join(topic.sendAll(records.toList()));
  }

  /** Waits until exactly the values from the first to the last are listed. */
  private static void lists(int first, int last) {
    var values =
        IntStream.rangeClosed(0, Math.abs(last - first))
            .mapToObj(i -> String.valueOf(first + i * Integer.signum(last - first)))
            .toList();
    Browser.eventually(() -> assertThat(browser.texts("td.value")).isEqualTo(values));
  }

  @Test
  void pagesTurnBothWaysAcrossPartitionsWithNoGapAndNoRepeat() {
    var site = site("");
    var notes = site.topic(text("notes").partitions(3));
    send(notes, 0, 120);

    browser.open(site.page("topics/notes/records"));
    lists(119, 70);
    browser.click("Older");
    lists(69, 20);
    browser.click("Older");
    lists(19, 0);
    browser.click("Newer");
    lists(69, 20);
    browser.click("Newer");
    lists(119, 70);
    browser.click("Newer");
    browser.sees("main", "No newer records yet");
    send(notes, 120, 122);
    browser.click("Newer");
    lists(121, 120);
  }

  @Test
  void recordsAreFoundByOffsetTimeAndKey() {
    var site = site("");
    var notes = site.topic(text("notes"));
    browser.open(site.page("topics/notes/records"));
    browser.sees("main", "This topic has no records");
    send(notes, 0, 120);

    browser.fill("[name=start]", "An offset");
    browser.fill("[name=at]", "100", ENTER);
    lists(100, 119);
    browser.click("Older");
    lists(50, 99);
    browser.fill("[name=start]", "A time");
    browser.fill("[name=at]", "2030-01-01 12:01:50", ENTER);
    lists(110, 119);
    browser.fill("[name=at]", "teatime", ENTER);
    browser.sees("main", "'teatime' is not a time");
    browser.fill("[name=start]", "Oldest");
    browser.fill("[name=key]", "k77", ENTER);
    lists(77, 77);
    browser.fill("[name=key]", "k777", ENTER);
    browser.sees("main", "No record has that key");
    browser.fill("[name=partition]", "1", ENTER);
    browser.sees("[role=alert]", "partition");
  }

  @Test
  void followingShowsWhatComesAndKeepsUpWithAFlood() {
    var site = site("");
    var notes = site.topic(text("notes"));
    send(notes, 0, 2);
    browser.open(site.page("topics/notes/records"));
    browser.click("Follow");
    browser.sees("main", "Following");
    send(notes, 2, 100);
    lists(99, 0);

    send(notes, 100, 20_000);
    browser.sees(ROWS + ":first-child", "k19999");
    assertThat(browser.texts(ROWS)).hasSizeLessThanOrEqualTo(200);
    browser.click("Stop following");
    browser.sees("main", "newest first");
  }

  @Test
  void aValueIsShownAsItWasWritten() {
    var site = site("");
    var notes = site.topic(text("notes"));
    notes.send(
        "exact", "{\"id\":9007199254740993,\"price\":1.10,\"tags\":[true,null],\"none\":{}}");
    notes.send("gone", null);
    join(notes.send("long", "x".repeat(50_000) + " the end"));
    var counts = site.topic(TopicSpec.of("counts", Codec.utf8(), Codec.int64()));
    join(counts.send("ada", Long.MAX_VALUE - 255));

    browser.open(site.page("topics/notes/records?start=oldest"));
    browser.sees(
        "td.value",
        "{\"id\": 9007199254740993, \"price\": 1.10, \"tags\": [true, null], \"none\": {}}",
        "tombstone");
    browser.press("jjj", ENTER);
    browser.sees(".whole", "xxx the end");

    browser.open(site.page("topics/counts/records"));
    browser.sees("td.value", "base64 f////////wA=");
    browser.fill("[name=valueEncoding]", "int64");
    browser.click("Show");
    browser.sees("td.value", "9223372036854775552");
  }

  @Test
  void aTableIsListedAndLookedUpNowAndAsOfATime() {
    var site = site("");
    var prices = site.topic(text("prices").compacted());
    send(prices, 100, 160);
    join(prices.send(Outgoing.of("k100", "dearer").at(NOON.plusSeconds(3600))));

    browser.open(site.page("topics/prices"));
    browser.click("Table");
    browser.sees("main", "60 keys in all", "k100 dearer", "k149 149");
    browser.click("Next");
    lists(150, 159);
    browser.fill("[name=prefix]", "k12", ENTER);
    lists(120, 129);
    browser.fill("[name=key]", "k100", ENTER);
    browser.sees(".whole", "dearer");
    browser.fill("[name=asOf]", "2030-01-01T14:30+02:00", ENTER);
    lists(100, 100);
    browser.fill("[name=key]", "k99", ENTER);
    browser.sees("main", "That key has no value");
  }
}
