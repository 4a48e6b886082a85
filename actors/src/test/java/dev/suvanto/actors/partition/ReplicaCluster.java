package dev.suvanto.actors.partition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.catalog.CatalogCluster;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.catalog.RaftCatalog;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.TappedNetwork;
import dev.suvanto.actors.partition.FetchResult.Fetched;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.SegmentCache;
import dev.suvanto.persistence.storage.MemoryFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Seeded nodes with real catalogs and replicas, and one partition that most tests look at. */
final class ReplicaCluster {
  private static final Config DEFAULTS = ConfigFactory.defaultReference();

  final CatalogCluster cluster;
  final SeededScheduler scheduler;
  final ScriptedAuthority authority = new ScriptedAuthority();
  private final Map<CatalogCluster.Host, Peer> peers = new LinkedHashMap<>();
  private final Config config;
  PartitionId id = new PartitionId(new UUID(0, 0), "none", 0);

  /** One machine, in its present life. */
  final class Peer {
    final CatalogCluster.Host host;
    StallingStage stage;
    Inbound inbound;
    LocalPartitions partitions;

    private Peer(CatalogCluster.Host host) {
      this.host = host;
      stage = new StallingStage(host.stage);
      inbound = new Inbound();
      partitions = wire(stage, new TappedNetwork(host.network, inbound));
    }

    private void relaunch() {
      stage = new StallingStage(host.stage);
      inbound = new Inbound();
      partitions = wire(stage, new TappedNetwork(host.network, inbound));
    }

    private LocalPartitions wire(Stage on, Network over) {
      var logs = new ArrayList<>(host.storage.folders());
      logs.remove(RaftCatalog.FOLDER);
      var wired =
          new LocalPartitions(on, host.storage, host.catalog, config, logs, Optional.of(over));
      wired.consult(authority);
      return wired;
    }

    int node() {
      return host.id();
    }

    MemoryFolder folder() {
      return host.storage.folder(id.folder());
    }

    void kill() {
      cluster.await(host.stage.stop());
      partitions.release();
      host.kill();
      host.storage.failForces(0);
    }

    void losePower() {
      kill();
      host.storage.powerCutLosingAll();
    }

    void stopCleanly() {
      cluster.await(partitions.quiesce());
      cluster.await(host.catalog.handOver());
      cluster.await(partitions.close());
      host.stopCleanly();
    }

    void launch() {
      host.launch(false);
    }

    CompletableFuture<Long> append(Batch batch) {
      return append(id, batch);
    }

    CompletableFuture<Long> append(PartitionId partition, Batch batch) {
      var outcome = new CompletableFuture<Long>();
      var listener =
          new AppendListener() {
            @Override
            public void stored(long baseOffset, int leaderEpoch) {
              outcome.complete(baseOffset);
            }

            @Override
            public void failed(Fault fault) {
              outcome.completeExceptionally(fault);
            }
          };
      partitions.append(partition, batch, OptionalInt.empty(), listener);
      return outcome;
    }

    CompletableFuture<FetchResult> fetch(LogPosition from, boolean waits) {
      return fetch(from, Isolation.UNCOMMITTED, waits);
    }

    CompletableFuture<FetchResult> fetch(LogPosition from, Isolation isolation, boolean waits) {
      var answer = new CompletableFuture<FetchResult>();
      var request = new FetchRequest(from, 1 << 20, isolation, waits);
      partitions.fetch(id, request, answer::complete);
      return answer;
    }

    PartitionStatus status() {
      return cluster.await(partitions.describe(id));
    }

    /** What a reader gets from this node, which must lead. */
    List<String> read() {
      return read(Isolation.UNCOMMITTED);
    }

    List<String> read(Isolation isolation) {
      var records = new ArrayList<String>();
      var from = LogPosition.OLDEST;
      while (true) {
        var result = cluster.await(fetch(from, isolation, false));
        assertThat(result).isInstanceOf(Fetched.class);
        var fetched = (Fetched) result;
        records.addAll(records(fetched.batches(), fetched.fromOffset()));
        from = fetched.next();
        if (from.offset() >= fetched.status().newest(isolation).offset()) {
          return records;
        }
      }
    }

    /** What is in the files of this node, which is killed to look at them. */
    List<String> autopsy() throws IOException {
      kill();
      var log = Log.open(folder(), new LogSettings(1, 1, 1), new SegmentCache(1 << 20), 0);
      var records = new ArrayList<String>();
      for (long offset = log.startOffset(); offset < log.endOffset(); ) {
        var loaded = log.read(offset, log.endOffset(), 1 << 20).load();
        records.addAll(records(loaded.batches(), offset));
        offset = loaded.nextOffset();
      }
      log.abandon();
      return records;
    }
  }

  ReplicaCluster(long seed, int nodes, String settings) {
    config = ConfigFactory.parseString(settings).withFallback(DEFAULTS);
    cluster = new CatalogCluster(seed);
    scheduler = cluster.scheduler;
    cluster.onLaunch =
        host -> {
          var known = peers.get(host);
          if (known == null) {
            peers.put(host, new Peer(host));
          } else {
            known.relaunch();
          }
        };
    cluster.grow(nodes);
  }

  /** Creates the partition, with settings as {@code name=value}. */
  void create(String... settings) {
    var parsed = new TreeMap<String, String>();
    for (String setting : settings) {
      int at = setting.indexOf('=');
      parsed.put(setting.substring(0, at), setting.substring(at + 1));
    }
    id = cluster.await(running().get(0).host.catalog.createTopic("t", 1, parsed)).partition(0);
    awaitInSync(3);
  }

  List<Peer> all() {
    return List.copyOf(peers.values());
  }

  List<Peer> running() {
    return peers.values().stream().filter(peer -> peer.host.running).toList();
  }

  /** As the best informed of the running nodes has it. */
  PartitionInfo info() {
    return running().stream()
        .flatMap(peer -> peer.host.state().partition(id).stream())
        .max(Comparator.comparingInt(PartitionInfo::partitionEpoch))
        .orElseThrow();
  }

  /** Waits for a running node that knows that it leads. */
  Peer leader() {
    until("a running node leads", () -> findLeader().isPresent());
    return findLeader().orElseThrow();
  }

  Optional<Peer> findLeader() {
    return running().stream()
        .filter(peer -> peer.host.state().partition(id).isPresent())
        .filter(peer -> peer.host.state().partition(id).orElseThrow().equals(info()))
        .filter(peer -> peer.node() == info().leader())
        .findAny();
  }

  /** The leader, then the other replicas in their order of succession. */
  List<Peer> replicas() {
    var leader = leader();
    var replicas = new ArrayList<>(List.of(leader));
    for (int node : info().replicas()) {
      running().stream().filter(p -> p != leader && p.node() == node).forEach(replicas::add);
    }
    return replicas;
  }

  void awaitInSync(int count) {
    until(
        count + " are in sync", () -> findLeader().isPresent() && info().inSync().size() == count);
  }

  /** Leaves one replica as the only one in sync, so that it leads, and brings the others back. */
  void makeLead(Peer wanted) {
    awaitInSync(3);
    var others = replicas().stream().filter(peer -> peer != wanted).toList();
    all().forEach(peer -> peer.inbound.hold());
    others.forEach(other -> cluster.await(other.host.catalog.reportLost(id)));
    assertThat(leader()).isSameAs(wanted);
    all().forEach(peer -> peer.inbound.release());
    awaitInSync(3);
  }

  void until(String what, BooleanSupplier condition) {
    cluster.until(what, condition);
  }

  void pass(Duration time) {
    scheduler.advance(time);
  }

  /** Writes each record as a batch, and waits for its acknowledgement. */
  void write(String... records) {
    for (String record : records) {
      cluster.await(leader().append(batch(record)));
    }
  }

  Kind failureOf(CompletableFuture<?> outcome) {
    until("it is answered", outcome::isDone);
    assertThat(outcome).isCompletedExceptionally();
    return outcome.handle((value, failure) -> Fault.of(failure).kind()).join();
  }

  static Batch batch(String record) {
    return batch(Origin.NONE, record);
  }

  /** A record is {@code key=value}, {@code key=} for a tombstone, or a bare value. */
  static Batch batch(Origin origin, String record) {
    int at = record.indexOf('=');
    byte[] key = at < 0 ? null : record.substring(0, at).getBytes(UTF_8);
    byte[] value = record.endsWith("=") ? null : record.substring(at + 1).getBytes(UTF_8);
    var builder = new BatchBuilder(0);
    builder.append(0, key, value, List.of());
    return builder.build(origin, Compression.NONE);
  }

  static List<String> records(List<Batch> batches, long fromOffset) {
    var records = new ArrayList<String>();
    for (var batch : batches) {
      for (var record = batch.records(); record.next(); ) {
        if (record.offset() >= fromOffset) {
          records.add(
              (record.hasKey() ? new String(record.copyKey(), UTF_8) + "=" : "")
                  + (record.hasValue() ? new String(record.copyValue(), UTF_8) : ""));
        }
      }
    }
    return records;
  }
}
