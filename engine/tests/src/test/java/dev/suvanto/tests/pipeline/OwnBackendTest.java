package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.shown;
import static dev.suvanto.tests.pipeline.Letters.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.state.Backend;
import dev.suvanto.streams.state.ByteStore;
import dev.suvanto.testkit.RealEngine;
import dev.suvanto.testkit.TestPipeline;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A job on a backend that is written against the public interfaces alone. */
class OwnBackendTest {
  private final Map<Path, NavigableMap<byte[], byte[]>> kept = new ConcurrentHashMap<>();
  private final AtomicInteger openedWithRows = new AtomicInteger();

  private final class MapBackend implements Backend {
    @Override
    public ByteStore open(Path directory) {
      var rows =
          kept.computeIfAbsent(
              directory, d -> new ConcurrentSkipListMap<>(Arrays::compareUnsigned));
      if (!rows.isEmpty()) {
        openedWithRows.incrementAndGet();
      }
      return new MapStore(rows);
    }

    @Override
    public void discard(Path directory) {
      kept.remove(directory);
    }
  }

  private record MapStore(NavigableMap<byte[], byte[]> rows) implements ByteStore {
    @Override
    public byte @Nullable [] get(byte[] key) {
      return rows.get(key);
    }

    @Override
    public List<Row> scan(byte[] from, byte[] to, boolean ascending, int limit) {
      var range = rows.subMap(from, true, to, false);
      return (ascending ? range : range.descendingMap())
          .entrySet().stream()
              .limit(limit)
              .map(row -> new Row(row.getKey(), row.getValue()))
              .toList();
    }

    @Override
    public void write(List<Row> changes) {
      changes.forEach(row -> rows.compute(row.key(), (key, old) -> row.value()));
    }

    @Override
    public void close() {}
  }

  @Test
  void itsRowsAreUsedAfterARestartAndRebuiltWhenLost() {
    var in = text("in", 1);
    var pipeline = Pipeline.named("test").storeOn(new MapBackend());
    pipeline.from(in).groupByKey().count("n").to(COUNTS);
    try (var real = RealEngine.start()) {
      var run = TestPipeline.start(real, pipeline).send(in, "a", "x");

      run.restart().send(in, "a", "x");
      assertThat(openedWithRows).hasValue(1);

      real.faults().crash();
      kept.clear();
      run.restart().send(in, "a", "x");

      assertThat(shown(run.read(COUNTS))).containsExactly("a=1", "a=2", "a=3");
    }
  }
}
