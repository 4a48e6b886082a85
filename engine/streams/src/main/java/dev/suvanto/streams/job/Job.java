package dev.suvanto.streams.job;

import dev.suvanto.RefusedException;
import dev.suvanto.streams.query.Queries;
import java.util.concurrent.CompletionStage;

/**
 * A pipeline that runs on this node. Nodes that run a pipeline of the same name share its tasks.
 * Thread-safe, and no call blocks. Stages complete on threads that may block.
 */
public interface Job {
  String name();

  JobOptions options();

  /**
   * Completes once the pipeline's topics exist and this node takes part in its work. Fails with a
   * {@link RefusedException} that names the cause if the pipeline does not fit what an earlier
   * version has stored; nothing is changed then.
   */
  CompletionStage<Void> started();

  /**
   * Completes once all that the inputs held at this call has been processed and committed, on every
   * node and through every repartition. Windows that are still open stay so. Fails if the job ends
   * first, or if a task on this node has given up on a record.
   */
  CompletionStage<Void> caughtUp();

  /** The whole job, on whichever nodes it runs, as of each task's last commit. */
  CompletionStage<JobStatus> status();

  /** Reads the pipeline's stores, on whichever nodes they are. A query waits for the start. */
  Queries queries();

  /** Lets this node's tasks that have given up try again. */
  void resume();

  /** Commits what is in hand, and gives this node's tasks to the others. Safe to repeat. */
  CompletionStage<Void> stop();

  /**
   * Completes after {@link #stop}, when the engine closes, or when a bounded run has finished on
   * every node. Fails with the cause if the job could not start, if its error policy ends it, or if
   * an edited pipeline of this name has been started.
   */
  CompletionStage<Void> done();

  /**
   * Stops the job, forgets its state and positions, and starts it again. What it has written stays,
   * and is written again. Refused while another node runs it.
   */
  CompletionStage<Job> reprocess();
}
