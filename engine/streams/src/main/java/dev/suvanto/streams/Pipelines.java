package dev.suvanto.streams;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.streams.job.JobStatus;
import dev.suvanto.streams.run.Jobs;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * The pipelines that an engine or its cluster has run, by name. Any node can ask, without having
 * their code. Thread-safe, and no call blocks.
 */
public final class Pipelines {
  private final Jobs jobs;

  private Pipelines(Jobs jobs) {
    this.jobs = jobs;
  }

  public static Pipelines of(Suvanto engine) {
    return new Pipelines(Jobs.of(engine));
  }

  /** Those that have been started and not reset since, sorted. */
  public CompletionStage<List<String>> list() {
    return jobs.list();
  }

  /** Fails with a {@link RefusedException} if it is not among those of {@link #list}. */
  public CompletionStage<JobStatus> status(String pipeline) {
    return jobs.status(pipeline);
  }

  /**
   * Durably deletes a pipeline's state, positions and internal topics, so that its next run starts
   * afresh. Its output and late records stay. Refused while any node runs it.
   */
  public CompletionStage<Void> reset(String pipeline) {
    return jobs.reset(pipeline);
  }
}
