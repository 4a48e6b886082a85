package dev.suvanto.actors.network;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.actors.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Nodes on a simulated network, each of which notes what it hears. */
final class Wires {
  static final Wire<byte[]> BYTES = Wire.of(Encoder::bytes, Decoder::bytes);

  final SeededScheduler scheduler;
  final SimulatedNetwork network;

  Wires(long seed) {
    scheduler = new SeededScheduler(seed, 0);
    network = new SimulatedNetwork(scheduler.clock(), seed);
  }

  static NodeAddress address(int node) {
    return new NodeAddress("node", node);
  }

  End start(int node) {
    return start(node, scheduler.newStage(), ConfigFactory.defaultReference());
  }

  End start(int node, Stage stage, Config config) {
    return new End(stage, network.join(stage, address(node), List.of(), config));
  }

  void pass(long ms) {
    scheduler.advance(Duration.ofMillis(ms));
  }

  /** One life of a node, with two channels of bytes. */
  static final class End {
    final Stage stage;
    final Network network;
    final NodeAddress address;
    final Channel<byte[]> small;
    final Channel<byte[]> bulk;

    /** Messages and link events, in order. */
    final List<Object> heard = new ArrayList<>();

    End(Stage stage, Network network) {
      this.stage = stage;
      this.network = network;
      address = network.self();
      small = network.open(Service.CATALOG, BYTES, (from, bytes) -> heard.add(bytes));
      bulk = network.open(Service.REPLICATION, BYTES, (from, bytes) -> heard.add(bytes));
      network.watch(heard::add);
      network.start();
    }

    <T> List<T> heard(Class<T> type) {
      return heard.stream().filter(type::isInstance).map(type::cast).toList();
    }

    List<byte[]> messages() {
      return heard(byte[].class);
    }

    /** UP, or the cause of a Down. */
    List<String> events() {
      return heard(LinkEvent.class).stream()
          .map(event -> event instanceof LinkEvent.Down down ? down.cause().name() : "UP")
          .toList();
    }
  }
}
