package dev.suvanto.testkit.workload;

import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Keeps a topic's table open, and in turn reads one key of it and all of it. Thread-safe. */
final class TableClient implements Host.Client {
  private static final Duration PERIOD = Duration.ofMillis(200);

  private final String topic;
  private final Host host;
  private final Scene scene;
  private final RandomGenerator random;

  /** Keeps the shared copy alive, so that it has to follow the log and not just load it. */
  private @Nullable Table<String, byte[]> kept;

  private CompletableFuture<?> loading = new CompletableFuture<>();

  TableClient(String topic, Host host, Scene scene, RandomGenerator random) {
    this.topic = topic;
    this.host = host;
    this.scene = scene;
    this.random = random;
    scene.later(PERIOD, this::look);
  }

  @Override
  public synchronized void attach(Suvanto life) {
    kept = life.table(scene.topic(topic));
    loading = kept.ready().toCompletableFuture();
  }

  synchronized void dismiss() {
    if (kept != null) {
      kept.close();
    }
  }

  /** The last read, after healing. */
  synchronized void audit() {
    boolean loaded = loading.isDone() && !loading.isCompletedExceptionally();
    if (loaded && kept != null && !kept.isReady() && !scene.isDamaged(topic)) {
      throw new AssertionError(
          "The table of '" + topic + "' had loaded, and has stopped for good.");
    }
    readAll(host.life().orElseThrow(), !scene.isDamaged(topic));
  }

  /** Reads it whole. A new handle is ready once the copy holds all that has been acknowledged. */
  private void readAll(Suvanto life, boolean mustWork) {
    var lookup = scene.history.table(topic);
    var table = life.table(scene.topic(topic));
    scene.expect(
        table.ready().thenApply(TableClient::rowsOf),
        (rows, failure) -> {
          table.close();
          if (failure == null) {
            lookup.ok(rows);
            scene.meter.count(Occurrence.TABLE_READ);
            return;
          }
          lookup.failed(failure);
          if (mustWork) {
            throw new AssertionError(
                "The table of '" + topic + "' fails after healing: " + failure, failure);
          }
        });
  }

  private synchronized void look() {
    if (scene.isCalm()) {
      return;
    }
    var life = host.life();
    if (life.isPresent() && kept != null) {
      if (random.nextBoolean()) {
        readAll(life.get(), false);
      } else {
        readOne(kept);
      }
    }
    scene.later(PERIOD, this::look);
  }

  private void readOne(Table<String, byte[]> table) {
    var known = List.copyOf(scene.latest(topic).entrySet());
    if (known.isEmpty()) {
      return;
    }
    var chosen = known.get(random.nextInt(known.size()));
    var key = chosen.getKey();
    var lookup = scene.history.lookup(topic, key);
    scene.expect(
        table.getAtLeast(key, chosen.getValue().position()),
        (value, failure) -> {
          if (failure == null) {
            lookup.ok(value.map(bytes -> Map.of(key, Stamp.writeOf(bytes))).orElse(Map.of()));
            scene.meter.count(Occurrence.TABLE_READ);
          } else {
            lookup.failed(failure);
          }
        });
  }

  private static Map<String, Long> rowsOf(Table<String, byte[]> table) {
    var rows = new HashMap<String, Long>();
    table.scan().forEach(row -> rows.put(row.key(), Stamp.writeOf(row.value())));
    return rows;
  }
}
