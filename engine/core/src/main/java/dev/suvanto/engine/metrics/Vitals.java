package dev.suvanto.engine.metrics;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.Engine;
import dev.suvanto.metrics.Health;
import dev.suvanto.metrics.Metric;
import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** A node's health, and the space on its disk. Thread-safe. */
final class Vitals implements Source {
  /** A log grows in steps of this size. */
  private static final long LEAST_FREE_BYTES = 1 << 20;

  /** A node that is not ready may be sent no writes, so a refusal has to lapse by itself. */
  private static final long FULL_AFTER_REFUSAL_MS = 30_000;

  private final Engine engine;
  private final Node node;
  private final CompletableFuture<NodeSession> started;
  private final CompletableFuture<Void> stopped;
  private volatile long freeBytes = Long.MAX_VALUE;

  Vitals(Engine engine) {
    this.engine = engine;
    node = engine.context().node();
    started = node.catalog().started().toCompletableFuture();
    stopped = engine.whenStopped().toCompletableFuture();
  }

  Health health() {
    if (engine.isDowned()) {
      return Health.DOWNED;
    } else if (stopped.isDone()) {
      return Health.CLOSED;
    } else if (engine.context().isClosing()) {
      return Health.CLOSING;
    } else if (!started.isDone()) {
      return Health.STARTING;
    } else if (started.isCompletedExceptionally()) {
      return Health.FAILED;
    } else if (node.catalog().state().node(started.join().nodeId()).isEmpty()) {
      return Health.DOWNED;
    } else if (!node.catalog().hasQuorum()) {
      return Health.NO_QUORUM;
    }
    long nowMs = node.stage().clock().monotonicMs();
    boolean refuses = node.replicas().counts().diskFullAtMs > nowMs - FULL_AFTER_REFUSAL_MS;
    return refuses || freeBytes < LEAST_FREE_BYTES ? Health.DISK_FULL : Health.READY;
  }

  @Override
  public void report(Sheet sheet) {
    reportHealth(sheet);
    surveyDisk(sheet);
  }

  void reportHealth(Sheet sheet) {
    for (var state : Health.values()) {
      sheet.live(Metric.HEALTH, () -> health() == state ? 1 : 0, Sheet.label(state));
    }
  }

  /** On a disk thread, since a mount that hangs holds whoever asks. */
  void surveyDisk(Sheet sheet) {
    var disk = node.stage().executor(Lane.DISK);
    node.storage()
        .directoryOf(Node.STATE_FOLDER)
        .map(Path::getParent)
        .ifPresent(
            data ->
                sheet.survey(
                    data, () -> CompletableFuture.supplyAsync(() -> measure(data.toFile()), disk)));
  }

  private Source measure(File data) {
    long free = data.getUsableSpace();
    long capacity = data.getTotalSpace();
    freeBytes = free;
    return sheet -> {
      sheet.put(Metric.DISK_FREE, (double) free);
      sheet.put(Metric.DISK_CAPACITY, (double) capacity);
    };
  }
}
