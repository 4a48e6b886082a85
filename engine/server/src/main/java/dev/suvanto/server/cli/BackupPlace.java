package dev.suvanto.server.cli;

import static java.util.Objects.requireNonNull;

import dev.suvanto.admin.Backup;
import dev.suvanto.admin.BackupCheck;
import dev.suvanto.admin.Backups;
import dev.suvanto.server.api.BackupCalls;
import dev.suvanto.server.api.BackupCalls.BackupJob;
import dev.suvanto.server.api.Call.Nothing;
import dev.suvanto.server.api.EngineCall;
import dev.suvanto.server.endpoint.Endpoint;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** Which backups a command works on: those in a directory here, or those of a server. */
final class BackupPlace {
  @Parameters(
      arity = "0..1",
      paramLabel = "BACKUPS",
      description =
          "The directory of backups. Not with --server, which uses its suvanto.backup.directory.")
  @Nullable Path directory;

  @Mixin Where where;

  Backup take(Console console) {
    var calls = calls();
    return requireNonNull(run(console, calls, calls.take, new Nothing()).backup());
  }

  List<Backup> list(Console console) {
    var calls = calls();
    if (directory != null) {
      return Backups.list(directory);
    }
    try (Endpoint server = where.open(console)) {
      return console.await(server.call(calls.list, "")).backups();
    }
  }

  BackupCheck verify(Console console) {
    var calls = calls();
    return directory != null
        ? Backups.verify(directory)
        : requireNonNull(run(console, calls, calls.verify, new Nothing()).check());
  }

  List<Integer> prune(Console console, int keep) {
    var calls = calls();
    return directory != null
        ? Backups.prune(directory, keep)
        : requireNonNull(run(console, calls, calls.prune, new BackupCalls.Keep(keep)).removed());
  }

  private BackupCalls calls() {
    if ((directory == null) == (where.server == null)) {
      throw new ParameterException(
          where.command.commandLine(),
          directory == null
              ? "Give the directory of the backups, or --server URL."
              : "A server keeps its backups where its suvanto.backup.directory says, and takes no path from a caller. Leave out the directory.");
    }
    return new BackupCalls(Optional.ofNullable(directory), Runnable::run);
  }

  private <Q> BackupJob run(
      Console console, BackupCalls calls, EngineCall<Q, BackupJob> start, Q body) {
    try (Endpoint engine = where.open(console)) {
      var job = console.await(engine.call(start, "", body));
      while (!job.done()) {
        job = console.await(engine.call(calls.job, job.id()));
      }
      var error = job.error();
      if (error != null) {
        throw error.toException();
      }
      return job;
    }
  }
}
