package dev.suvanto.sql.capture;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Compares what is committed with the end of the database's log. Thread-safe. */
final class Progress {
  private record Waiter(long lsn, CompletableFuture<Void> reached) {}

  private final List<CompletableFuture<Void>> asking = new ArrayList<>();
  private final List<Waiter> waiting = new ArrayList<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private long endLsn;
  private long committedLsn;

  /** Completes once a checkpoint has passed the end that the log has at the next measuring. */
  synchronized CompletableFuture<Void> caughtUp() {
    var reached = new CompletableFuture<Void>();
    asking.add(reached);
    return ended.isDone() ? ended : reached;
  }

  synchronized boolean isAsked() {
    return !asking.isEmpty();
  }

  /** Whether committing this position would answer somebody. */
  synchronized boolean isAwaited(long lsn) {
    return waiting.stream().anyMatch(waiter -> waiter.lsn() <= lsn);
  }

  /** In bytes of the log. Unknown until the first copy is committed. */
  synchronized OptionalLong lag() {
    return committedLsn == 0
        ? OptionalLong.empty()
        : OptionalLong.of(Math.max(0, endLsn - committedLsn));
  }

  static long endOf(Session session) throws SQLException {
    return Long.parseLong(session.text("SELECT (pg_current_wal_flush_lsn() - '0/0')::int8::text"));
  }

  void measure(Session session) throws SQLException {
    List<CompletableFuture<Void>> asked;
    synchronized (this) {
      asked = List.copyOf(asking);
    }
    long lsn = endOf(session);
    synchronized (this) {
      endLsn = lsn;
      asking.subList(0, asked.size()).clear();
      asked.forEach(reached -> waiting.add(new Waiter(lsn, reached)));
    }
  }

  void committed(Checkpoint checkpoint) {
    List<Waiter> answered;
    synchronized (this) {
      committedLsn = checkpoint.copied() == null ? 0 : checkpoint.lsn();
      answered =
          waiting.stream()
              .filter(waiter -> !checkpoint.stale() && waiter.lsn() <= committedLsn)
              .toList();
      waiting.removeAll(answered);
    }
    answered.forEach(waiter -> waiter.reached().complete(null));
  }

  /** Fails all who wait, and all who come later. */
  void end() {
    var all = new ArrayList<CompletableFuture<Void>>();
    synchronized (this) {
      ended.cancel(false);
      all.addAll(asking);
      waiting.forEach(waiter -> all.add(waiter.reached()));
    }
    all.forEach(reached -> reached.cancel(false));
  }
}
