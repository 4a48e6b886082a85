package dev.suvanto.server.console;

import static dev.suvanto.server.console.Site.join;
import static dev.suvanto.server.console.Site.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ARROW_DOWN;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;

import dev.suvanto.OnError;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.window.Windows;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What an operator sees of an engine, and how it is reached by keyboard. */
class ConsolePagesTest extends BrowserCase {
  record Order(String currency, long cents, Instant at) {}

  private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");
  private static final TopicSpec<String, Order> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.kryo(Order.class));

  @Test
  void anEmptyEngineIsHealthyAndEachPageSaysWhatWouldFillIt() throws IOException {
    var site = site("");
    browser.open(site.root());
    browser.sees("main", "Healthy", "Everything is healthy", "1 of 1", "Heap", "No topics yet");
    keep("empty-overview");
    browser.press("gt");
    browser.sees("main", "Topics", "No topics yet", "topic create orders --server http://127");
    browser.press("gg");
    browser.sees("main", "No groups yet");
    browser.press("gp");
    browser.sees("main", "No pipelines yet");
    browser.press("gc");
    browser.sees("main", "No connectors", "No mirrors");
    keep("empty-connectors");
    browser.press("gx");
    browser.sees("main", "No transaction is open");
    browser.press("gn");
    browser.sees("main", "This node Ready", "Node 1 Up", "voter, storage");
  }

  @Test
  void theChartsFollowTheTraffic() {
    var site = site("");
    var notes = site.topic(text("notes"));
    browser.open(site.root());
    Browser.eventually(
        () -> {
          join(notes.send("key", "value"));
          assertThat(browser.texts(".chart .legend")).anyMatch(it -> it.matches("In ?[1-9].*/s"));
        });
    String rises = "return document.querySelector('.chart .line0 .stroke').getBBox().height > 0";
    Browser.eventually(() -> assertThat(browser.run(rises)).isEqualTo(true));
  }

  @Test
  void aStuckConsumerIsDiagnosedFromTheOverviewDownToItsRecord() throws IOException {
    var site = site("");
    var orders = site.topic(ORDERS);
    orders.send("ada", new Order("EUR", 100, NOON));
    orders.send("bob", new Order("FIM", 250, NOON));
    join(orders.send("cy", new Order("EUR", 300, NOON)));
    var mended = new AtomicBoolean();
    var biller =
        orders
            .group("billing")
            .member("biller")
            .onError(OnError.stopPartition().retries(0))
            .forEach(
                entry -> {
                  if (!entry.value().currency().equals("EUR") && !mended.get()) {
                    throw new IllegalStateException("No exchange rate");
                  }
                });

    browser.open(site.root());
    browser.sees(".notice", "1 problem", "Group billing is stuck on orders-0", "No exchange rate");
    browser.click("Inspect");
    browser.sees(".notice", "Stuck on orders-0", "No exchange rate", "Offset 1 · bob", "\"FIM\"");
    browser.sees(".notice", "Held by biller", "2 records behind");
    browser.sees(ROWS, "orders-0 biller Stopped");
    browser.click("Show the record");
    browser.sees(".whole", "Key bob", "\"currency\": \"FIM\", \"cents\": 250");

    browser.press("gg");
    browser.sees(ROWS, "billing Stopped", "1 of 1");
    mended.set(true);
    biller.resume();
    browser.sees("main", "Healthy", "billing Caught up", "0 of 1");
  }

  @Test
  void aGroupBehindAnOpenTransactionLeadsToIt() throws IOException {
    var site = site("suvanto.group.stuck-after = 1s, suvanto.transactions.timeout = 330s");
    var notes = site.topic(text("notes"));
    var transaction = site.engine.transactor("importer").begin();
    transaction.send(notes, "key", "not yet");
    notes.group("readers").forEach(entry -> {});

    browser.open(site.page("topics/notes"));
    browser.sees(ROWS, "notes-0 Transaction open at 0");
    browser.open(site.page("groups/readers"));
    browser.sees(ROWS, "notes-0", "Open transaction");
    browser.click("Show transactions");
    browser.sees(ROWS, "importer Open notes-0", "5 min 30 s");
    assertThat(browser.run("return fetch('v1/transactions').then(answer => answer.text())"))
        .asString()
        .contains("\"timeout\":\"PT5M30S\"");
    keep("transactions");
  }

  @Test
  void aTopicShowsItsLeadersSnapshotsAndSettings() {
    var site = site("");
    var prices = site.topic(text("prices").compacted());
    prices.send("tea", "1");
    join(prices.send("tea", "2"));
    join(site.engine.admin().compact("prices"));

    browser.open(site.page("topics"));
    browser.sees(ROWS, "prices", "compacted In sync 1 1 2");
    browser.click("prices");
    browser.sees(ROWS, "prices-0 In sync Node 1 epoch 0 1 0 2 2");
    browser.click("Settings");
    browser.sees(".facts", "cleanup.policy compact stated", "durability disk", "268435456 256 MiB");
  }

  @Test
  void thousandsOfPartitionsArePagedSortedAndFiltered() throws IOException {
    var site = site("");
    var wide = site.topic(text("wide").partitions(3000));
    int written = join(wide.send("key", "value")).partition();

    browser.open(site.page("topics/wide"));
    browser.sees("main footer", "1–50 of 3,000");
    assertThat(browser.texts(ROWS)).hasSize(50);
    browser.click("Next");
    browser.sees(ROWS + ":first-child", "wide-50 ");
    browser.click("End");
    browser.sees(ROWS + ":first-child", "wide-" + written + " ");
    keep("wide-topic");
    browser.press("/", "2999");
    Browser.eventually(() -> assertThat(browser.texts(ROWS + " a")).containsExactly("wide-2999"));
    browser.press("x");
    browser.sees("main", "Nothing matches the filter");

    browser.sees(".heading", "Healthy");
    browser.click("Records");
    browser.sees("main", "No records there");
    browser.fill("[name=partition]", String.valueOf(written), ENTER);
    browser.sees(ROWS, "key value");
  }

  @Test
  void aPipelineIsAGraphWithItsWatermarkItsLateRecordsAndItsStore() throws IOException {
    var site = site("");
    var pipeline = Pipeline.named("sales");
    pipeline
        .from(ORDERS)
        .eventTime(Order::at)
        .groupBy(Order::currency)
        .window(Windows.tumbling(Duration.ofMinutes(1)))
        .count("counts");
    var job = site.engine.run(pipeline);
    var orders = site.topic(ORDERS);
    orders.send("ada", new Order("EUR", 1, NOON.plusSeconds(70)));
    orders.send("bob", new Order("EUR", 1, NOON.plusSeconds(75)));
    join(orders.send("cy", new Order("EUR", 1, NOON)));
    join(job.caughtUp());

    browser.open(site.page("pipelines"));
    browser.sees(ROWS, "sales Running 2", "2030-01-01 12:01:15.000 1 0");
    browser.click("sales");
    browser.sees(".step", "orders", "/s · lag 0", "watermark 12:01:15", "counts");
    browser.sees(ROWS, "orders-0 Running 1");
    browser.click("Store counts");
    browser.sees(ROWS, "2030-01-01 12:01:00.000 2030-01-01 12:02:00.000 EUR 2");
    browser.fill("[name=key]", "SEK", ENTER);
    browser.sees("main", "That key has no value");
    browser.click("Graph and tasks");
    browser.click("Show them");
    browser.sees("main", "pipeline.sales.late", "2030-01-01 12:00:00.000");
  }

  @Test
  void aGraphsBoxesNeverOverlapAndItsEdgesJoinThemEvenInACycle() {
    browser.open(site("").root());
    var faults =
        browser.run(
            """
            return import('./console/layout.js').then(({layOut}) => {
              const faults = [];
              let seed = 1;
              const below = n => (seed = (seed * 48271) % 2147483647) % n;
              for (let size = 1; size <= 60; size++) {
                const boxes = Array.from({length: size}, (_, id) => ({id, width: 100, height: 20 + 20 * below(2)}));
                const links = boxes.flatMap(({id}) => [{from: below(size), to: id}, {from: below(id + 1), to: id}]);
                const {nodes, edges, width, height} = layOut(boxes, links);
                const touches = ([x, y], box) => x === box.x + 50 && (y === box.y || y === box.y + box.height);
                for (const a of nodes) {
                  if (!(a.x >= 0 && a.y >= 0 && a.x + 100 <= width && a.y + a.height <= height)) faults.push(`${size}: outside`);
                  for (const b of nodes.slice(a.id + 1)) {
                    if (Math.abs(a.x - b.x) < 100 && a.y < b.y + b.height && b.y < a.y + a.height) faults.push(`${size}: overlap`);
                  }
                }
                if (edges.length !== links.filter(link => link.from !== link.to).length) faults.push(`${size}: lost`);
                for (const {from, to, points} of edges) {
                  if (!touches(points[0], nodes[from]) || !touches(points.at(-1), nodes[to])) faults.push(`${size}: loose`);
                }
              }
              return faults.join();
            });
            """);
    assertThat(faults).isEqualTo("");
  }

  @Test
  void theKeyboardReachesEverythingAndTheThemeIsRemembered() {
    var site = site("");
    site.topic(text("apples"));
    site.topic(text("pears"));
    site.topic(text("pears-dried"));
    browser.open(site.page("topics"));
    browser.sees("main", "Healthy", "apples", "pears");

    browser.press("jjjk", ENTER);
    browser.sees("h1", "pears");
    browser.pressWithControl("k");
    browser.press("PEAR", ARROW_DOWN, ENTER);
    browser.sees("h1", "pears-dried");
    browser.press("?");
    browser.sees("dialog[open]", "Keyboard shortcuts", "Next theme");
    browser.press(ESCAPE, "p");
    browser.sees(".heading", "Paused");

    String ground = "return getComputedStyle(document.documentElement).backgroundColor";
    browser.press("t");
    assertThat(browser.run(ground)).isEqualTo("rgb(245, 247, 248)");
    browser.press("t");
    browser.open("about:blank");
    browser.open(site.root());
    assertThat(browser.run(ground)).isEqualTo("rgb(12, 18, 21)");
  }
}
