package dev.suvanto.streams.run;

import dev.suvanto.Suvanto;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.metrics.Sheet;
import dev.suvanto.engine.metrics.Source;
import dev.suvanto.metrics.Metric;
import dev.suvanto.streams.job.JobStatus;
import java.util.concurrent.CompletionStage;

/**
 * How a job stands on all nodes. Of those that own its tasks, only the one with the least id tells,
 * so that a sum over nodes counts it once.
 */
record JobFigures(Suvanto engine, String pipeline) implements Source {
  @Override
  public void report(Sheet sheet) {
    sheet.survey(this, this::ask);
  }

  private CompletionStage<Source> ask() {
    return new Survey(engine, pipeline)
        .take()
        .thenCombine(
            ((Engine) engine).context().node().catalog().started(),
            (job, self) -> isToldBy(self.nodeId(), job) ? sheet -> put(job, sheet) : sheet -> {});
  }

  private static boolean isToldBy(int self, JobStatus job) {
    var owners = job.tasks().stream().flatMap(task -> task.node().stream());
    return owners.min(Integer::compare).orElse(self) == self;
  }

  private static void put(JobStatus job, Sheet sheet) {
    sheet.put(Metric.PIPELINE_LAG, (double) job.lag(), job.name());
    for (var state : JobStatus.State.values()) {
      long count = job.tasks().stream().filter(task -> task.state() == state).count();
      sheet.put(Metric.PIPELINE_TASKS, (double) count, job.name(), Sheet.label(state));
    }
    job.watermark()
        // The end of a bounded run is no time.
        .filter(time -> time.toEpochMilli() != Long.MAX_VALUE)
        .ifPresent(
            time -> sheet.put(Metric.PIPELINE_WATERMARK, time.toEpochMilli() / 1e3, job.name()));
  }
}
