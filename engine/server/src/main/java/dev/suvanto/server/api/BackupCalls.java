package dev.suvanto.server.api;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.access.Operation;
import dev.suvanto.admin.Backup;
import dev.suvanto.admin.BackupCheck;
import dev.suvanto.admin.Backups;
import dev.suvanto.server.api.Call.Nothing;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls on one node's directory of backups. That is the operator's choice: no call takes a
 * path. The work can outlast any connection, so it runs as a job, one at a time.
 */
public final class BackupCalls {
  private static final String BACKUPS = "/v1/backups";
  private static final int JOBS_REMEMBERED = 64;
  private static final long WAIT_SECONDS = 10;

  /** How many of the newest backups stay. */
  public record Keep(int keep) {}

  /** See {@link Backups#list}. */
  public record Listed(List<Backup> backups) {}

  /** Once it is {@code done}, it has its one result, or else an {@code error}. */
  public record BackupJob(
      String id,
      boolean done,
      @Nullable Backup backup,
      @Nullable BackupCheck check,
      @Nullable List<Integer> removed,
      @Nullable Problem error) {}

  public final EngineCall<Nothing, Listed> list =
      new EngineCall<>(
          looking("", "Lists the backups in this node's backup directory.", Listed.class),
          (engine, none, nothing) -> blocking(Backups::list).thenApply(Listed::new));

  public final EngineCall<Nothing, BackupJob> take =
      new EngineCall<>(
          starting("", "Starts a backup of the cluster to this node's directory.", Nothing.class),
          (engine, none, nothing) ->
              start(
                  () -> engine.admin().backup(directory()),
                  (id, backup) -> new BackupJob(id, true, backup, null, null, null)));

  public final EngineCall<Nothing, BackupJob> verify =
      new EngineCall<>(
          starting("/verify", "Starts to check every byte of this node's backups.", Nothing.class),
          (engine, none, nothing) ->
              start(
                  () -> blocking(Backups::verify),
                  (id, check) -> new BackupJob(id, true, null, check, null, null)));

  public final EngineCall<Keep, BackupJob> prune =
      new EngineCall<>(
          starting("/prune", "Starts to remove all but the newest backups.", Keep.class),
          (engine, none, body) ->
              start(
                  () -> blocking(path -> Backups.prune(path, body.keep())),
                  (id, removed) -> new BackupJob(id, true, null, null, removed, null)));

  public final EngineCall<Nothing, BackupJob> job =
      new EngineCall<>(
          looking(
              "/jobs/{id}",
              "Gives a job as soon as it is done, or as it is after ten seconds.",
              BackupJob.class),
          (engine, id, nothing) -> await(id));

  private final Optional<Path> directory;
  private final Executor workers;
  private final Map<String, CompletableFuture<BackupJob>> jobs = new LinkedHashMap<>();

  /** The workers may block. */
  public BackupCalls(Optional<Path> directory, Executor workers) {
    this.directory = directory;
    this.workers = workers;
  }

  public List<EngineCall<?, ?>> all() {
    return List.of(list, take, verify, prune, job);
  }

  private synchronized <T> CompletionStage<BackupJob> start(
      Supplier<CompletionStage<T>> work, BiFunction<String, T, BackupJob> done) {
    jobs.forEach(
        (id, earlier) -> {
          if (!earlier.isDone()) {
            throw new RefusedException(
                Reason.CONFLICT,
                "Job " + id + " is still at work on the backups. Wait for it to end.");
          }
        });
    var id = UUID.randomUUID().toString();
    jobs.put(
        id,
        work.get()
            .thenApply(result -> done.apply(id, result))
            .exceptionally(
                failure -> new BackupJob(id, true, null, null, null, Problem.of(failure)))
            .toCompletableFuture());
    if (jobs.size() > JOBS_REMEMBERED) {
      jobs.remove(jobs.keySet().iterator().next());
    }
    return CompletableFuture.completedStage(running(id));
  }

  private synchronized CompletionStage<BackupJob> await(String id) {
    var found = jobs.get(id);
    if (found == null) {
      throw new RefusedException(
          Reason.NOT_FOUND,
          "This node knows no such job, as after a restart. List the backups to see which were finished.");
    }
    return found.copy().completeOnTimeout(running(id), WAIT_SECONDS, TimeUnit.SECONDS);
  }

  private <T> CompletionStage<T> blocking(Function<Path, T> work) {
    var path = directory();
    return CompletableFuture.supplyAsync(() -> work.apply(path), workers);
  }

  private Path directory() {
    return directory.orElseThrow(
        () ->
            new RefusedException(
                Reason.INVALID,
                "This server has no directory for backups, and a caller cannot name one. Set suvanto.backup.directory in its configuration."));
  }

  private static BackupJob running(String id) {
    return new BackupJob(id, false, null, null, null, null);
  }

  private static <A> Call<Nothing, A> looking(String path, String summary, Class<A> answer) {
    return new Call<>(
        "GET", BACKUPS + path, summary, Nothing.class, answer, Need.onCluster(Operation.DESCRIBE));
  }

  private static <Q> Call<Q, BackupJob> starting(String path, String summary, Class<Q> body) {
    return new Call<>(
        "POST", BACKUPS + path, summary, body, BackupJob.class, Need.onCluster(Operation.ALTER));
  }
}
