package dev.suvanto.actors.cluster;

import static dev.suvanto.actors.cluster.Processes.config;
import static dev.suvanto.actors.cluster.Processes.freeAddress;
import static dev.suvanto.actors.cluster.Processes.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.remote.artery.compress.CompressionProtocol$Events$ReceivedActorRefCompressionTable;
import org.apache.pekko.testkit.javadsl.TestKit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Links over real remoting, on loopback. */
class ArteryTest {
  private static final Map<String, Object> PATIENT = Map.of("link.timeout", "10s");

  private final Processes processes = new Processes();

  @AfterEach
  void stop() {
    processes.close();
  }

  static Batch batch(int valueBytes) {
    var value = new byte[valueBytes];
    new Random(valueBytes).nextBytes(value);
    var builder = new BatchBuilder(valueBytes);
    builder.append(0, null, value, List.of());
    return builder.build(Origin.NONE, Compression.NONE);
  }

  private Processes.Echo onDefaultArtery(NodeAddress address) {
    var config =
        ConfigFactory.parseString(
                "pekko.actor.provider = cluster, pekko.cluster.jmx.enabled = off, pekko.remote.artery.canonical { hostname = %s, port = %d }"
                    .formatted(address.host(), address.port()))
            .withFallback(config(address, List.of(), PATIENT));
    return processes.echo(processes.own(ActorSystem.create("host", config)), config);
  }

  private static int members(ActorSystem system) {
    return Cluster.get(system).state().members().size();
  }

  @Test
  void theLargestBatchAndMoreMessagesThanArteryQueuesAllArriveOnDefaults() throws IOException {
    var there = freeAddress();
    onDefaultArtery(there);
    var here = onDefaultArtery(freeAddress());
    here.network().hold(there);
    until(() -> here.network().isUp(there));

    var largest = batch(Batch.MAX_BYTES - 100);
    var small = batch(1);
    var calls =
        IntStream.range(0, 10_000)
            .mapToObj(i -> here.calls().call(there, i % 5000 == 1 ? largest : small))
            .toList();
    for (int i = 0; i < calls.size(); i++) {
      var sent = i % 5000 == 1 ? largest : small;
      assertThat(calls.get(i).join().sizeBytes()).isEqualTo(sent.sizeBytes());
    }
  }

  @Test
  void aRestartedProcessIsLinkedWithoutTheSplitBrainResolver() throws IOException {
    var seed = freeAddress();
    var other = freeAddress();
    Map<String, Object> neverDown = Map.of("down-after", "1h");
    var first = processes.echo(config(seed, List.of(), neverDown));
    var second = processes.echo(config(other, List.of(seed), neverDown));
    second.network().hold(seed);
    until(() -> second.network().isUp(seed) && members(second.system()) == 2);

    second.events().clear();
    Processes.kill(first.system());
    until(() -> second.events().stream().anyMatch(LinkEvent.Down.class::isInstance));
    processes.echo(config(seed, List.of(), neverDown));
    until(() -> second.network().isUp(seed));
    assertThat(second.calls().call(seed, batch(1)).join().recordCount()).isEqualTo(1);
  }

  @Test
  void nodesLinkWhileTheFirstSeedIsDown() throws IOException {
    var down = freeAddress();
    Processes.kill(processes.system(config(down, List.of(), Map.of())));
    var seeds = List.of(down, freeAddress(), freeAddress());
    var second = processes.echo(config(seeds.get(1), seeds, Map.of()));
    processes.echo(config(seeds.get(2), seeds, Map.of()));
    second.network().hold(seeds.get(2));
    until(() -> second.network().isUp(seeds.get(2)));
    assertThat(members(second.system())).isZero();
  }

  @Test
  void aMemberIsAPeerOnlyOnceItRunsSuvanto() throws IOException {
    var seed = freeAddress();
    var node = processes.echo(config(seed, List.of(), Map.of()));
    var plainAddress = freeAddress();
    var plainConfig = config(plainAddress, List.of(seed), Map.of());
    var plain = processes.system(plainConfig);
    until(() -> members(node.system()) == 2);
    var third = processes.echo(config(freeAddress(), List.of(seed), Map.of()));
    until(() -> !node.network().peers().isEmpty());
    assertThat(node.network().peers()).containsExactly(third.network().self());

    processes.echo(plain, plainConfig);
    until(() -> node.network().peers().contains(plainAddress));
  }

  @Test
  void aMemberThatWasGreetedBeforeItRanSuvantoIsLinkedOnceArteryCompresses() throws IOException {
    var eager =
        ConfigFactory.parseString(
            "pekko.remote.artery.advanced.compression.actor-refs.advertisement-interval = 300ms");
    var seed = freeAddress();
    var node = processes.echo(config(seed, List.of(), Map.of()));
    var lateAddress = freeAddress();
    var lateConfig = eager.withFallback(config(lateAddress, List.of(seed), Map.of()));
    var late = processes.system(lateConfig);
    node.network().hold(lateAddress);
    until(() -> members(node.system()) == 2);
    var tables = new TestKit(node.system());
    node.system()
        .eventStream()
        .subscribe(
            tables.getRef(), CompressionProtocol$Events$ReceivedActorRefCompressionTable.class);
    tables.receiveN(3, Duration.ofSeconds(30));

    processes.echo(late, lateConfig);

    until(() -> node.network().isUp(lateAddress));
    assertThat(node.calls().call(lateAddress, batch(1)).join().recordCount()).isEqualTo(1);
  }

  @Test
  void pekkosUnreachabilityEndsALinkThatWouldWaitLonger() throws IOException {
    var seed = freeAddress();
    var other = freeAddress();
    var quickPekko =
        ConfigFactory.parseString(
            "pekko.cluster.failure-detector { heartbeat-interval = 100ms, acceptable-heartbeat-pause = 1s, expected-response-after = 100ms }");
    Map<String, Object> slowLinks = Map.of("link.timeout", "1h", "link.idle-timeout", "2h");
    var node = processes.echo(quickPekko.withFallback(config(seed, List.of(), slowLinks)));
    var peer = processes.echo(config(other, List.of(seed), slowLinks));
    node.network().hold(other);
    until(() -> node.network().isUp(other) && members(node.system()) == 2);

    Processes.kill(peer.system());
    until(() -> node.events().get(node.events().size() - 1) instanceof LinkEvent.Down);
    assertThat(node.events()).last().asString().contains("unreachable");
  }

  @Test
  void aPortInUseIsNamed() throws IOException {
    var address = freeAddress();
    var config = config(address, List.of(), Map.of());
    processes.system(config);
    assertThatThrownBy(() -> processes.system(config))
        .hasMessageContaining("cannot listen for other nodes at " + address);
  }
}
