package dev.suvanto.server.console;

import static dev.suvanto.server.console.Site.join;
import static dev.suvanto.server.console.Site.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import dev.suvanto.OnError;
import dev.suvanto.mirror.Mirror;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.SqlSink;
import dev.suvanto.streams.Pipeline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the console says when something is missing or broken. */
class ConsoleFaultsTest extends BrowserCase {
  @Test
  void aServerThatGoesIsNotHealthyAndOneThatComesBackIsNoticed() throws IOException {
    var site = site("");
    site.topic(text("notes"));
    browser.open(site.page("topics"));
    browser.sees("main", "Healthy", "notes In sync");

    site.stopServing();
    browser.sees("main", "No answer", "The server cannot be reached", "is from", "notes");
    keep("server-gone");
    browser.press("gg");
    browser.sees("main", "Groups", "The server cannot be reached", "Try again");

    site.serveAgain();
    browser.sees("main", "Healthy", "No groups yet");
  }

  @Test
  void whatDoesNotExistIsNamedAndNotCreated() throws IOException {
    var site = site("");
    for (String page :
        new String[] {"topics/a", "topics/b/records", "topics/c/table?key=k", "pipelines/d"}) {
      browser.open(site.page(page));
      browser.sees("[role=alert]", "Not found", "'" + page.split("/", -1)[1] + "'");
    }
    keep("not-found");
    browser.click("Back to pipelines");
    browser.sees("main", "No pipelines yet");
    browser.open(site.page("topics/%zz"));
    browser.sees("main", "The console has no page at this address");
    assertThat(join(site.engine.admin().listTopics())).isEmpty();
  }

  @Test
  void aStoppedPipelineAndAConnectorWithoutItsDatabaseAreProblems() throws IOException {
    var site = site("");
    join(site.topic(text("numbers")).send("key", "eleven"));
    var pipeline =
        Pipeline.named("doubling").options(it -> it.onError(OnError.stopPartition().retries(0)));
    pipeline.from(text("numbers")).mapValues(n -> "" + 2 * Long.parseLong(n)).to(text("doubled"));
    site.engine.run(pipeline);
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String url = "jdbc:postgresql://127.0.0.1:%d/shop?user=shop&socketTimeout=1&sslmode=disable";
      var database = Database.at(url.formatted(silent.getLocalPort()));
      site.engine.run(SqlSink.of(text("numbers"), database).table("totals"));

      browser.open(site.root());
      browser.sees(".findings", "Pipeline doubling has 1 stopped task", "eleven", ": retrying");
      keep("problems");
      browser.press("j", ENTER);
      browser.sees("main", "1 task has stopped", "eleven", "numbers-0 Stopped");
      browser.sees(".step.bad", "numbers");
      keep("pipeline-stopped");
      browser.press("gc");
      browser.sees(ROWS, "sink Retrying numbers → totals");
      String source = "127.0.0.1:" + silent.getLocalPort();
      site.engine.run(Mirror.from(source, "orders").named("from-kafka"));
      browser.sees(ROWS, "from-kafka", "from " + source);
      keep("connectors");
    }
  }

  @Test
  void aLostNodeShowsInTheVerdictAndInEachPartition() throws IOException {
    String seed = freeAddress();
    String node = "suvanto.cluster { address = \"%s\", seeds = [\"" + seed + "\"], found = %s }";
    var first = site(node.formatted(seed, "on"));
    join(site(node.formatted(freeAddress(), "off")).engine.ready());
    var third = site(node.formatted(freeAddress(), "off"));
    join(third.engine.ready());
    var admin = first.engine.admin();
    Browser.eventually(
        () -> assertThat(join(admin.listNodes())).hasSize(3).allMatch(n -> n.voter()));
    join(admin.createTopic("copied", 6, Map.of("replicas", "3")));
    join(admin.createTopic("alone", 3, Map.of("replicas", "1")));
    browser.open(first.root());
    browser.sees("main", "Everything is healthy", "3 of 3");

    third.engine.close();
    browser.sees(".findings", "Node 3 is unreachable", "1 partition is offline");
    keep("cluster-overview");
    browser.press("gn");
    browser.sees(ROWS, "Node 1 Up", "Node 2 Up", "Node 3 Unreachable");
    keep("cluster-nodes");
    browser.press("gt");
    browser.sees(ROWS, "alone 1 offline", "copied 6 under-replicated");
    browser.click("copied");
    Browser.eventually(() -> assertThat(browser.texts(".chip.bad")).hasSize(6).containsOnly("3"));
    keep("cluster-topic");
    browser.open(first.page("topics/alone"));
    browser.sees("main", "cannot answer", "Offline None");
  }

  private static String freeAddress() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }
}
