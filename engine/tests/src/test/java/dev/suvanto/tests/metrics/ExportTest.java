package dev.suvanto.tests.metrics;

import static dev.suvanto.tests.metrics.Figures.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.kafka.KafkaListener;
import dev.suvanto.metrics.Metric;
import dev.suvanto.mirror.Mirror;
import dev.suvanto.server.http.HttpApi;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.SqlSink;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.state.Backend;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual, the dashboard and the alerts, against a scrape of an engine that uses everything. */
class ExportTest {
  private static final Path DOCS = Path.of("../../docs");
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `(suvanto_\\w+)` \\|(.*?)\\|");
  private static final String NAME = "shop, *east*";

  private static Suvanto source;
  private static Suvanto engine;
  private static HttpApi api;
  private static ServerSocket silentDatabase;
  private static Scrape scrape;

  private static Config settings(Map<String, ?> own) {
    return ConfigFactory.parseMap(own).atPath("suvanto").withFallback(ConfigFactory.load());
  }

  private static void join(CompletionStage<?> stage) {
    stage.toCompletableFuture().join();
  }

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    var cold = Files.createDirectory(folder.resolve("cold")).toString();
    source =
        Suvanto.open(
            folder.resolve("source"), settings(Map.of("metrics.jmx", true, "metrics.name", NAME)));
    join(source.topic(text("far")).send("a", "1"));
    var config =
        settings(
            Map.of(
                "metrics.jmx",
                true,
                "metrics.name",
                NAME,
                "metrics.interval",
                "100ms",
                "cold.directory",
                cold));
    engine = Suvanto.open(folder.resolve("data"), config);
    KafkaListener.start(engine, "127.0.0.1:0");
    api = HttpApi.start("127.0.0.1", 0, () -> engine, config);

    var orders = text("orders").compacted().partitions(1);
    join(engine.transact(work -> work.send(engine.topic(orders), "a", "{}")));
    join(engine.admin().resetGroup("mail", "orders", Start.oldest()));
    var counts = Pipeline.named("counts").from(orders).recordTime().groupByKey().count("n");
    engine.run(
        counts.to(TopicSpec.of("totals", Codec.utf8(), Codec.int64())).storeOn(Backend.rocksDb()));
    engine.run(Mirror.from(KafkaListener.start(source, "127.0.0.1:0").bootstrapServers(), "far"));
    // The sink's lag is that of its group, which needs no database.
    silentDatabase = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    var url = "jdbc:postgresql://127.0.0.1:" + silentDatabase.getLocalPort() + "/shop";
    engine.run(SqlSink.of(orders, Database.at(url)).named("shop"));
    join(engine.admin().resetGroup("sql.shop", "orders", Start.oldest()));

    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () -> {
              scrape = Scrape.of(api);
              assertThat(scrape.names()).containsAll(documented().keySet());
            });
  }

  @AfterAll
  static void stop() throws IOException {
    silentDatabase.close();
    api.close();
    engine.close();
    source.close();
    assertThat(beans("suvanto:*")).isEmpty();
  }

  private static Map<String, Set<String>> documented() throws IOException {
    var table = new TreeMap<String, Set<String>>();
    ROW.matcher(Files.readString(DOCS.resolve("monitoring.md")))
        .results()
        .forEach(
            row -> table.put(row.group(1), new TreeSet<>(Query.all("`(\\w+)`", row.group(2)))));
    return table;
  }

  private static Set<ObjectName> beans(String pattern) {
    try {
      return ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName(pattern), null);
    } catch (MalformedObjectNameException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void theManualListsJustWhatIsExported() throws IOException {
    var exported = new TreeMap<String, Set<String>>();
    scrape.names().stream()
        .filter(name -> name.startsWith("suvanto_"))
        .forEach(name -> exported.put(name, scrape.labelsOf(name).keySet()));
    assertThat(documented()).isEqualTo(exported).hasSize(Metric.values().length);
  }

  @Test
  void theDashboardAsksOnlyForWhatIsExported() throws IOException {
    var dashboard = new ObjectMapper().readTree(DOCS.resolve("monitoring/dashboard.json").toFile());
    var queries = new ArrayList<Query>();
    for (var target : dashboard.findParents("expr")) {
      queries.add(new Query(target.get("expr").asText(), target.path("legendFormat").asText()));
    }
    assertThat(queries).hasSizeGreaterThan(40).allSatisfy(query -> query.check(scrape));
  }

  @Test
  void theAlertsAskOnlyForWhatIsExported() throws IOException {
    var rules = Files.readString(DOCS.resolve("monitoring/alerts.yml")).split("- alert:", -1);
    assertThat(List.of(rules).subList(1, rules.length))
        .hasSizeGreaterThan(15)
        .allSatisfy(rule -> new Query(Query.all("expr: (.*)", rule).get(0), rule).check(scrape));
  }

  @Test
  void aWrongNameLabelOrValueIsNoticed() {
    assertThat(
            List.of(
                new Query("suvanto_group_lags", ""),
                new Query("suvanto_group_lag{partition=\"0\"}", ""),
                new Query("sum by (pipeline) (suvanto_group_lag)", ""),
                new Query("sum by (topic) (suvanto_group_lag)", "{{group}}"),
                new Query("suvanto_health{state=~\"ready|redy\"}", ""),
                new Query("rate(suvanto_group_lag[1m])", "")))
        .allSatisfy(
            query ->
                assertThatThrownBy(() -> query.check(scrape)).isInstanceOf(AssertionError.class));
  }

  @Test
  void jmxTellsTwoEnginesOfOneNameApart() throws Exception {
    var server = ManagementFactory.getPlatformMBeanServer();
    var written = new ObjectName("suvanto:name=written.records,engine=" + ObjectName.quote(NAME));
    assertThat(server.getAttribute(written, "Count")).isEqualTo(1L);

    var lag =
        "suvanto:name=group.lag,group=mail,topic=orders,engine=" + ObjectName.quote(NAME + "-2");
    await().until(() -> beans(lag).size() == 1);
    assertThat(server.getAttribute(new ObjectName(lag), "Value")).isEqualTo(2.0);
  }

  @Test
  void requestsCopiesAndRowsInRocksDbAreCounted() {
    await()
        .untilAsserted(
            () -> {
              assertThat(Scrape.of(api).text())
                  .contains("suvanto_mirror_records_total{mirror=\"default\"} 1.0");
              var here = new Figures(engine.metrics().read());
              assertThat(here.value(Metric.STORE_ROWS, "counts", "n"))
                  .as("an estimate")
                  .isPositive();
              assertThat(here.value(Metric.STORE_SIZE, "counts", "n")).isPositive();
              var there = new Figures(source.metrics().read());
              assertThat(there.value(Metric.KAFKA_REQUESTS, "Fetch")).isPositive();
              assertThat(there.value(Metric.KAFKA_REQUESTS_SECONDS, "Fetch")).isPositive();
              assertThat(there.value(Metric.KAFKA_CONNECTIONS)).isPositive();
            });
  }
}
