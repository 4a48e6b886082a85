package dev.suvanto.actors.partition;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.replication.Divergence;
import dev.suvanto.actors.replication.Link;
import dev.suvanto.actors.replication.Message;
import dev.suvanto.actors.replication.Reach;
import dev.suvanto.actors.replication.Turn;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Backoff;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.persistence.log.Install;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica that follows one leader, for one epoch. It appends the leader's batches as they come,
 * and forces beside that. Whatever goes wrong with a stream, it opens another from its log's end.
 */
final class Follower {
  private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

  private final Replica replica;
  private final Log log;
  private final Link link;
  private final Executor disk;
  private final Cancellable use;
  private final Alarm retry;
  private final Backoff backoff = new Backoff(10, 5_000);
  private Assignment assignment;
  private @Nullable Pull pull;
  private boolean wantsImage;
  private boolean closed;

  Follower(Replica replica, Assignment assignment, Link link) {
    this.replica = replica;
    this.assignment = assignment;
    this.link = link;
    log = replica.log();
    disk = replica.host().stage().executor(Lane.DISK);
    retry = new Alarm(replica.host().stage().clock(), () -> replica.later(this::follow));
    use = link.use(event -> replica.later(() -> onLink(event)));
    follow();
  }

  boolean follows(int leaderEpoch, Link to) {
    return assignment.info().leaderEpoch() == leaderEpoch && link == to;
  }

  /** The leader admits a follower only on a report of the present partition epoch. */
  void assign(Assignment next) {
    assignment = next;
    if (!next.isInSync()) {
      report();
    }
  }

  /** Opens a stream now, unless there is one or the leader is out of reach. */
  void follow() {
    retry.clear();
    if (!closed && pull == null && !link.isDown()) {
      pull = new Pull(replica.host().stage().random().nextLong());
      link.send(
          new Message.Follow(
              pull.stream,
              replica.id(),
              assignment.info().leaderEpoch(),
              assignment.self(),
              log.lastEpochUpTo(Integer.MAX_VALUE),
              log.endOffset(),
              wantsImage));
    }
  }

  /** Tells the leader how far this replica has got. */
  void report() {
    if (pull != null && pull.handled > 0) {
      var reach =
          new Reach(
              assignment.info().partitionEpoch(),
              log.startOffset(),
              replica.appendedOffset(),
              replica.durableOffset());
      link.send(
          new Message.Progress(
              pull.stream, pull.handled, pull.matched ? Optional.of(reach) : Optional.empty()));
    }
  }

  void close() {
    closed = true;
    retry.clear();
    endPull();
    use.cancel();
  }

  private void onLink(LinkEvent event) {
    if (event instanceof LinkEvent.Down) {
      endPull();
    }
    backoff.reset();
    follow();
  }

  private void endPull() {
    if (pull != null) {
      pull.close();
      pull = null;
    }
  }

  private void followLater() {
    endPull();
    retry.ringWithin(backoff.nextMs());
  }

  private void onDiverged(Message.Diverged objection) throws IOException {
    endPull();
    long offset = Divergence.cut(log, objection);
    wantsImage = offset < replica.cleanedOffset();
    if (!wantsImage) {
      LOG.debug("Partition {} cuts its log from {} to {}", replica.id(), log.endOffset(), offset);
      replica.truncateTo(offset);
    }
    follow();
  }

  private void append(Message.Records records) throws IOException {
    for (var stamped : records.batches()) {
      replica.append(stamped.batch(), stamped.appendMs());
      backoff.reset();
    }
    replica.forceBefore(records.forceOffset());
    replica.keepForcing();
    replica.raiseWatermark(Math.min(records.highWatermark(), log.endOffset()));
    // While it catches up, each step would seal a segment.
    if (records.startOffset() <= replica.highWatermark()) {
      log.deleteBefore(records.startOffset());
    }
  }

  /** The follower's end of one stream. */
  private final class Pull {
    final long stream;
    long handled;

    /** Whether the log is known to be a prefix of the leader's. */
    boolean matched;

    private final Cancellable listening;

    /** What waits while another thread is at work. The leader's window bounds it. */
    private final Queue<Message.OfStream> inbox = new ArrayDeque<>();

    private @Nullable Install install;
    private boolean busy;

    Pull(long stream) {
      this.stream = stream;
      listening =
          link.listen(
              stream,
              message ->
                  later(
                      () -> {
                        inbox.add(message);
                        work();
                      }));
    }

    void close() {
      listening.cancel();
      link.send(new Message.End(stream));
      if (install != null) {
        disk.execute(install::close);
      }
    }

    private void work() throws IOException {
      while (pull == this && !busy && !inbox.isEmpty()) {
        var message = inbox.element();
        var staged = install;
        if (message instanceof Message.Records records && staged == null) {
          append(records);
          matched = true;
          done();
        } else if (message instanceof Message.Records && staged != null) {
          onDisk(staged::finish, () -> complete(staged));
        } else if (message instanceof Message.ImagePart part && staged != null) {
          onDisk(() -> staged.write(part.stretch()), this::done);
        } else if (message instanceof Message.Image image) {
          begin(image);
        } else if (message instanceof Message.Diverged objection) {
          onDiverged(objection);
        } else {
          followLater();
        }
      }
    }

    private void done() {
      inbox.remove();
      handled++;
      report();
    }

    /** The image will replace the log, so no election may go on counting on that. */
    private void begin(Message.Image image) throws IOException {
      install = log.beginInstall(image.image());
      if (!assignment.isReliedOn()) {
        done();
        return;
      }
      Turn onceReleased =
          () -> {
            if (assignment.isReliedOn()) {
              followLater();
            } else {
              done();
            }
          };
      await(replica.host().catalog().reportLost(replica.id()), onceReleased);
    }

    private void complete(Install finished) throws IOException {
      install = null;
      replica.install(finished);
      wantsImage = false;
      LOG.debug("Partition {} goes on from the leader's snapshot", replica.id());
    }

    private void onDisk(Turn step, Turn then) {
      Runnable task =
          () -> {
            try {
              step.take();
            } catch (IOException e) {
              throw StorageFaults.refusal(replica.id(), e);
            }
          };
      await(CompletableFuture.runAsync(task, disk), then);
    }

    private void await(CompletionStage<Void> step, Turn then) {
      busy = true;
      var unused = step.whenComplete((done, failure) -> later(() -> resume(failure, then)));
    }

    private void resume(@Nullable Throwable failure, Turn then) throws IOException {
      busy = false;
      if (failure == null) {
        then.take();
        work();
      } else if (log.isSound()) {
        giveUp(Fault.of(failure));
      } else {
        throw new IOException(Fault.unwrap(failure));
      }
    }

    private void giveUp(Fault fault) {
      LOG.warn("Partition {} falls behind its leader. {}", replica.id(), fault.getMessage());
      followLater();
    }

    private void later(Turn turn) {
      replica.later(
          () -> {
            try {
              if (pull == this) {
                turn.take();
              }
            } catch (DiskFullException | ColdUnavailableException e) {
              replica.keepForcing();
              giveUp(StorageFaults.refusal(replica.id(), e));
            }
          });
    }
  }
}
