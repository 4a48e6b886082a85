package dev.suvanto.mirror;

import static dev.suvanto.kafka.Served.await;
import static dev.suvanto.mirror.Clusters.numbers;
import static dev.suvanto.mirror.Clusters.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.suvanto.Start;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.engine.Engine;
import dev.suvanto.kafka.Served;
import dev.suvanto.kafka.interop.Program;
import dev.suvanto.mirror.MirrorStatus.State;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("integration")
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailoverTest {
  @Test
  void aStandbyGoesOnWhenTheOwnersNodeStops() throws IOException {
    var addresses = Program.freeAddresses(3).stream().map(each -> '"' + each + '"').toList();
    var nodes = new ArrayList<Served>();
    try (var source = new Served()) {
      for (var address : addresses) {
        var cluster = "suvanto.cluster { address = %s, seeds = %s, found = %s }";
        nodes.add(
            new Served(Clusters.QUICK, cluster.formatted(address, addresses, nodes.isEmpty())));
      }
      nodes.forEach(node -> await(node.engine().ready()));
      var mirror = Mirror.from(source.address(), "orders");
      send(source.engine(), "orders", 0, 1_000);
      await(source.engine().admin().resetGroup("billing", "orders", Start.offset(900)));
      await(nodes.get(0).engine().run(mirror).caughtUp());
      var survivor = nodes.get(1).engine();
      var standby = survivor.run(mirror);
      await(standby.started());
      var catalog = ((Engine) survivor).context().node().catalog();
      Awaitility.await()
          .atMost(Duration.ofSeconds(90))
          .until(
              () ->
                  catalog.state().nodes().stream().filter(NodeInfo::voter).count() == 3
                      && catalog.state().topics().stream()
                          .flatMap(topic -> topic.partitions().stream())
                          .allMatch(partition -> partition.inSync().size() == 3));

      var onlooker = nodes.get(2).engine();
      for (var asked : List.of(survivor, onlooker)) {
        assertThat(await(Mirroring.list(asked)))
            .extracting(MirrorStatus::state, MirrorStatus::partitions, MirrorStatus::lag)
            .containsExactly(tuple(State.RUNNING, 1, OptionalLong.of(0)));
      }

      var writing =
          CompletableFuture.runAsync(
              () -> {
                for (int from = 1_000; from < 5_000; from += 20) {
                  send(source.engine(), "orders", from, from + 20);
                }
              });
      nodes.remove(0).close();
      writing.join();
      await(standby.caughtUp());

      assertThat(Clusters.values(survivor, "orders")).isEqualTo(numbers(0, 5_000));
      assertThat(Clusters.rest(survivor, "orders", "billing")).isEqualTo(numbers(900, 5_000));

      await(standby.stop());
      Awaitility.await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> await(Mirroring.list(onlooker)).get(0).state() == State.STOPPED);
      survivor.run(Mirror.from(source.address(), "misspelt").once());
      Awaitility.await()
          .atMost(Duration.ofSeconds(30))
          .until(
              () ->
                  await(Mirroring.list(onlooker)).get(0).problem().orElse("").contains("no topic"));
    } finally {
      for (var node : nodes) {
        node.close();
      }
    }
  }
}
