package dev.suvanto.streams.task;

import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.metrics.Sheet;
import dev.suvanto.metrics.Metric;
import dev.suvanto.streams.progress.Checkpoint.Counts;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * What this node's tasks have committed since their jobs were started here. A checkpoint's own
 * counts would not do for metrics, since they move to another node with their task. Thread-safe.
 */
public final class Throughput {
  private record Sums(LongAdder read, LongAdder written, LongAdder late, LongAdder failed) {}

  private final Map<String, Sums> byPipeline = new ConcurrentHashMap<>();

  private Throughput() {}

  public static Throughput of(EngineContext context) {
    return context.part(Throughput.class, first -> new Throughput());
  }

  public void begin(String pipeline) {
    byPipeline.put(
        pipeline, new Sums(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder()));
  }

  public void end(String pipeline) {
    byPipeline.remove(pipeline);
  }

  void add(String pipeline, Counts before, Counts after) {
    var sums = byPipeline.get(pipeline);
    if (sums != null) {
      sums.read().add(after.read() - before.read());
      sums.written().add(after.written() - before.written());
      sums.late().add(after.late() - before.late());
      sums.failed().add(after.failed() - before.failed());
    }
  }

  public void report(Sheet sheet) {
    byPipeline.forEach(
        (name, sums) -> {
          sheet.live(Metric.PIPELINE_READ, sums.read()::sum, name);
          sheet.live(Metric.PIPELINE_WRITTEN, sums.written()::sum, name);
          sheet.live(Metric.PIPELINE_LATE, sums.late()::sum, name);
          sheet.live(Metric.PIPELINE_FAILED, sums.failed()::sum, name);
        });
  }
}
