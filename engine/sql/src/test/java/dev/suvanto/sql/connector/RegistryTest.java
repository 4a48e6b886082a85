package dev.suvanto.sql.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.ConnectorStatus.State;
import dev.suvanto.sql.Connectors;
import dev.suvanto.testkit.SimulatedEngine;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The sink fails for want of its topic, before it would connect. */
class RegistryTest {
  private static final String ENTRY = "sql.connector.orders";
  private static final String SINK =
      """
      { kind = sink, name = orders, topic = orders, table = t, once = true
        url = "jdbc:postgresql://127.0.0.1/shop?user=ada&password=secret" }""";

  private static String golden() throws IOException {
    try (var golden = RegistryTest.class.getResourceAsStream("listing-1.json")) {
      return new String(golden.readAllBytes(), UTF_8).strip();
    }
  }

  private static Catalog catalog(SimulatedEngine kit) {
    return ((Engine) kit.engine()).context().node().catalog();
  }

  private static SimulatedEngine configured(String connectors) {
    var kit = SimulatedEngine.start(1);
    var settings = ConfigFactory.parseString("suvanto.sql.connectors = [" + connectors + "]");
    var defaults = ((Engine) kit.engine()).context().config();
    new ConfiguredConnectors().attach(kit.engine(), settings.withFallback(defaults));
    return kit;
  }

  @Test
  void anEntryIsStoredAsEverAndKeepsItsGroupFromClients() throws IOException {
    try (var kit = configured(SINK)) {
      kit.advance(Duration.ofSeconds(1));

      assertThat(catalog(kit).state().documents().get(ENTRY)).contains(golden());
      var access = kit.engine().admin().access();
      var client = access.recognize(Optional.empty(), InetAddress.getLoopbackAddress()).get();
      assertThat(client.may(Operation.READ, Resource.group("sql.orders"))).isFalse();
    }
  }

  @Test
  void aStoredEntryIsReadAndANewerOneIsRefused() throws IOException {
    try (var kit = configured("")) {
      var all = Connectors.of(kit.engine());
      kit.await(catalog(kit).putDocuments(Map.of(ENTRY, Optional.of(golden()))));
      var status = kit.await(all.status("orders"));
      assertThat(status.state()).isEqualTo(State.FAILED);
      assertThat(status.problem()).contains("Topic 'orders' does not exist.");

      String newer = golden().replace("\"version\":1", "\"version\":2");
      kit.await(catalog(kit).putDocuments(Map.of(ENTRY, Optional.of(newer))));
      assertThatThrownBy(() -> kit.await(all.list())).hasMessageContaining("version 2");
    }
  }

  @Test
  void aConfiguredConnectorStartsAgainAfterAFailureUntilItIsStopped() {
    try (var kit = configured(SINK)) {
      var all = Connectors.of(kit.engine());
      kit.advance(Duration.ofSeconds(1));
      var first = all.local("orders").orElseThrow();
      kit.advance(Duration.ofSeconds(11));
      var second = all.local("orders").orElseThrow();
      assertThat(second).isNotSameAs(first);

      second.stop();
      kit.advance(Duration.ofSeconds(30));
      assertThat(all.local("orders")).containsSame(second);
    }
  }

  @Test
  void twoConfiguredConnectorsCannotShareAName() {
    assertThatThrownBy(() -> configured(SINK + "," + SINK))
        .hasMessageContaining("two are named 'orders'");
  }
}
