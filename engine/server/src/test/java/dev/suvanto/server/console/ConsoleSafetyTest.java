package dev.suvanto.server.console;

import static dev.suvanto.server.console.Site.join;
import static dev.suvanto.server.console.Site.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.admin.TopicSummary;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Users' text stays text, other sites get nothing, and the access rules hold. */
class ConsoleSafetyTest extends BrowserCase {
  private static final String KEY = "<img class=planted src=x onerror=\"document.title='run'\">";
  private static final String VALUE = "</pre><script class=planted>document.title='run'</script>";
  private static final String NAME = "<b class=planted>a/b?c#d%e</b>";

  private static void nothingIsPlanted() {
    assertThat(browser.texts(".planted")).isEmpty();
    assertThat((String) browser.run("return document.title")).endsWith("Suvanto");
  }

  @Test
  void markupInAKeyAValueAHeaderOrANameStaysText() throws IOException {
    var site = site("");
    var notes = site.topic(text("notes").compacted());
    notes.send(Outgoing.of(KEY, VALUE).header(NAME, KEY));
    notes.send("shaped", "{\"tag\":\"b\",\"attributes\":{\"class\":\"planted\"},\"<i>\":[]}");
    join(notes.send("turned", "abc\u202Edef\u001b[2J"));
    notes
        .group("readers")
        .member(NAME)
        .onError(OnError.stopPartition().retries(0))
        .forEach(
            entry -> {
              throw new IllegalStateException(entry.value());
            });

    browser.open(site.root());
    browser.sees(".notice", "Group readers is stuck", VALUE);
    nothingIsPlanted();
    browser.click("Inspect");
    browser.sees("main", "Stuck on notes-0", VALUE, KEY, VALUE, "Held by " + NAME);
    nothingIsPlanted();
    browser.click("Show the record");
    browser.sees(".whole", KEY, NAME, KEY, VALUE);
    browser.sees("td.value", "\"<i>\": []", "abc\\u202edef\\u001b[2J");
    nothingIsPlanted();
    keep("markup");
    browser.open(site.page("topics/notes/table?key=" + URLEncoder.encode(KEY, UTF_8)));
    browser.sees(".whole", KEY, VALUE);
    nothingIsPlanted();
    browser.open(site.page("groups/" + URLEncoder.encode("<b/class=planted>", UTF_8)));
    browser.sees("main", "Not found", "<b/class=planted>");
    nothingIsPlanted();
  }

  @Test
  void theBrowserWouldRefuseMarkupFromAFaultOfTheConsoleItself() {
    browser.open(site("").root());
    var outcome =
        browser.run(
            "try { document.body.innerHTML = arguments[0]; } catch (e) { return e.name; }", KEY);
    assertThat(outcome).isEqualTo("TypeError");
    assertThat(browser.errors()).isNotEmpty().allMatch(error -> error.contains("TrustedHTML"));
  }

  @Test
  void aPageOfAnotherOriginCanNeitherReadNorChangeAnything() throws IOException {
    var site = site("");
    join(site.topic(text("secrets")).send("key", "the secret"));
    String attempts =
        """
        const [root] = arguments;
        const json = {'Content-Type': 'application/json'};
        const body = '{"key":"key","value":"planted"}';
        const fetched = (path, request) => fetch(root + path, request).then(answer => answer.text(), () => '');
        const loaded = (tag, path) => new Promise(done => document.body.append(Object.assign(
            document.createElement(tag), {src: root + path, onload: () => done(tag), onerror: () => done('')})));
        const tailed = new Promise(done => {
          const events = new EventSource(root + 'v1/topics/secrets/tail?from=oldest');
          events.addEventListener('records', event => { events.close(); done(event.data); });
          events.onerror = () => { events.close(); done(''); };
        });
        return Promise.all([
          fetched('v1/topics/secrets/records', {}),
          fetched('v1/topics/secrets/records', {mode: 'no-cors'}),
          tailed,
          loaded('img', 'console/logo.svg'),
          fetched('v1/topics/secrets/records', {method: 'POST', mode: 'no-cors', body}),
          fetched('v1/topics/secrets/records', {method: 'POST', mode: 'no-cors', headers: json, body}),
          fetched('v1/topics/secrets/records', {method: 'POST', headers: json, body}),
          fetched('v1/topics/planted', {method: 'PUT', headers: json, body: '{}'}),
        ]).then(answers => answers.join(''));
        """;

    var other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    other.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("<body>Another site".getBytes(UTF_8));
          }
        });
    other.start();
    try {
      for (String host : List.of("127.0.0.1", Browser.OTHER_NAME)) {
        browser.open("http://" + host + ":" + other.getAddress().getPort() + "/");
        browser.sees("body", "Another site");
        assertThat(browser.run(attempts, site.root())).isEqualTo("");
      }
    } finally {
      other.stop(0);
    }
    // To the browser, a site that points its name at loopback is then of the same origin.
    String renamed = site.root().replace("127.0.0.1", Browser.OTHER_NAME);
    browser.open(renamed + "v1/topics/secrets/records");
    browser.sees("body", "The Host header must be");

    assertThat(join(site.engine.admin().listTopics()))
        .extracting(TopicSummary::name)
        .containsExactly("secrets");
    assertThat(endOf(site)).isEqualTo(1);

    // The same script does all that it tries on the console's own page.
    browser.open(site.root());
    assertThat((String) browser.run(attempts, site.root())).contains("the secret", "img");
    assertThat(endOf(site)).isEqualTo(2);
    assertThat(browser.errors()).anyMatch(error -> error.contains("CORS"));
  }

  private static long endOf(Site site) {
    var topic = join(site.engine.admin().describeTopic("secrets"));
    return topic.partitions().get(0).log().orElseThrow().endOffset();
  }

  @Test
  void aUserSeesOnlyWhatTheRulesAllow() throws IOException {
    var site = site("suvanto.access { authentication = on, insecure = on }");
    join(site.topic(text("mine")).send("key", "my value"));
    join(site.topic(text("theirs")).send("key", "their value"));
    var access = site.engine.admin().access();
    join(access.putUser("ada", "sesame"));
    join(access.addRules(List.of(Rule.allow("ada", Operation.READ, Resource.topic("mine")))));

    browser.open(site.root().replace("//", "//ada:sesame@") + "v1/topics");
    browser.open(site.root());
    browser.sees(".notice", "No problem in sight", "You may not see");
    keep("limited-overview");
    browser.press("gt");
    Browser.eventually(() -> assertThat(browser.texts(ROWS + " .name")).containsExactly("mine"));
    browser.open(site.page("topics/theirs/records"));
    browser.sees("main", "You may not see this", "'ada' has no right");
    keep("denied");

    browser.open(site.page("topics/mine/records?follow=on"));
    browser.sees(ROWS, "my value");
    // This is what the page gets when the browser's prompt is cancelled.
    browser.run("window.kept = fetch; fetch = url => kept(url, {credentials: 'omit'})");
    browser.sees("main", "Not signed in", "Sign in to see this");
    keep("sign-in");
    browser.run("fetch = kept");
    browser.click("Sign in");
    browser.sees(ROWS, "my value");

    join(access.removeRules(join(access.listRules())));
    browser.sees("main", "You may not see this");
    assertThat(browser.texts(ROWS)).isEmpty();
  }
}
