package dev.suvanto.actors.network;

import com.typesafe.config.Config;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Stage;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * The wires between nodes in one process, under the same links as in production. It starts out
 * perfect and instant. Thread-safe, and on a seeded scheduler its faults replay from the seed.
 */
public final class SimulatedNetwork {
  /** As on Artery's default settings. */
  static final int DATAGRAM_BYTES = 127 << 10;

  private record Direction(NodeAddress from, NodeAddress to) {}

  private record Arrival(NodeAddress from, ByteBuffer bytes) {}

  private final Clock clock;
  private final RandomGenerator random;
  private final Map<NodeAddress, Address<Arrival>> listening = new HashMap<>();
  private final Set<Direction> cut = new HashSet<>();
  private long minDelayMs;
  private long maxDelayMs;
  private double lossRate;

  /** The clock times the delays, and must outlive the nodes' stages. */
  public SimulatedNetwork(Clock clock, long seed) {
    this.clock = clock;
    random = new SplittableRandom(seed);
  }

  /**
   * The network of one life of a node. Once started, it takes the address from any earlier life.
   */
  public Network join(Stage stage, NodeAddress address, List<NodeAddress> seeds, Config config) {
    return new Links(stage, transport(stage, address, seeds), config);
  }

  Transport transport(Stage stage, NodeAddress address, List<NodeAddress> seeds) {
    return new Port(stage, address, List.copyOf(seeds));
  }

  /** Loses all that goes one way, also what is under way. Call it twice to cut both ways. */
  public synchronized void cut(NodeAddress from, NodeAddress to) {
    cut.add(new Direction(from, to));
  }

  /** Ends one {@link #cut}. */
  public synchronized void mend(NodeAddress from, NodeAddress to) {
    cut.remove(new Direction(from, to));
  }

  /** Delays each datagram by its own amount, which also reorders them. */
  public synchronized void delay(Duration min, Duration max) {
    if (min.isNegative() || max.compareTo(min) < 0) {
      throw new IllegalArgumentException("No delay lies from " + min + " to " + max);
    }
    minDelayMs = min.toMillis();
    maxDelayMs = max.toMillis();
  }

  /** Loses each datagram with a chance from 0 to 1. */
  public synchronized void lose(double rate) {
    lossRate = rate;
  }

  /** Ends every cut, delay and loss. */
  public synchronized void heal() {
    cut.clear();
    minDelayMs = 0;
    maxDelayMs = 0;
    lossRate = 0;
  }

  private synchronized void carry(Direction way, ByteBuffer bytes) {
    if (cut.contains(way) || (lossRate > 0 && random.nextDouble() < lossRate)) {
      return;
    }
    if (maxDelayMs == 0) {
      arrive(way, bytes);
    } else {
      var delay = Duration.ofMillis(random.nextLong(minDelayMs, maxDelayMs + 1));
      clock.schedule(delay, () -> arrive(way, bytes));
    }
  }

  private synchronized void arrive(Direction way, ByteBuffer bytes) {
    var inbox = listening.get(way.to());
    if (inbox != null && !cut.contains(way)) {
      inbox.tell(new Arrival(way.from(), bytes));
    }
  }

  private final class Port implements Transport {
    private final Stage stage;
    private final NodeAddress self;
    private final List<NodeAddress> seeds;
    private Address<Arrival> inbox = datagram -> {};

    Port(Stage stage, NodeAddress self, List<NodeAddress> seeds) {
      this.stage = stage;
      this.self = self;
      this.seeds = seeds;
    }

    @Override
    public NodeAddress self() {
      return self;
    }

    @Override
    public boolean hasFoundPeers() {
      return true;
    }

    @Override
    public List<NodeAddress> peers() {
      return seeds;
    }

    @Override
    public int maxDatagramBytes() {
      return DATAGRAM_BYTES;
    }

    @Override
    public void start(Listener listener) {
      Address<Arrival> spawned =
          stage.spawn(
              "network", Lane.ENGINE, ref -> got -> listener.received(got.from(), got.bytes()));
      synchronized (SimulatedNetwork.this) {
        inbox = spawned;
        listening.put(self, inbox);
      }
    }

    @Override
    public void send(NodeAddress to, List<ByteBuffer> pieces) {
      carry(new Direction(self, to), new Pieces(pieces).joined());
    }

    @Override
    public void stop() {
      synchronized (SimulatedNetwork.this) {
        listening.remove(self, inbox);
      }
    }
  }
}
