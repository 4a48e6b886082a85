package dev.suvanto.testkit.workload;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.Transaction;
import dev.suvanto.Transactor;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.testkit.history.Claim;
import dev.suvanto.testkit.history.Outcome;
import dev.suvanto.testkit.history.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Plays a {@link TransactionalWriter}, as one holder of its id after another. Thread-safe. */
final class TransactingClient implements Host.Client {
  private static final int MAX_UNFINISHED = 2;
  private static final int MAX_VALUE_BYTES = 100;
  private static final Duration TIME_AS_ZOMBIE = Duration.ofMillis(700);

  private final TransactionalWriter writer;
  private final Host host;
  private final Scene scene;
  private final RandomGenerator random;
  private final long endMs;
  private @Nullable Holder holder;
  private long nextIndex;

  TransactingClient(
      TransactionalWriter writer, Host host, Scene scene, RandomGenerator random, Duration length) {
    this.writer = writer;
    this.host = host;
    this.scene = scene;
    this.random = random;
    endMs = length.toMillis();
    awaitNext();
  }

  @Override
  public synchronized void attach(Suvanto life) {
    if (!scene.isCalm()) {
      holder = new Holder(life);
    }
  }

  /** Takes the id once more, and commits one transaction. */
  synchronized CompletionStage<Void> probe() {
    var deal = new Deal(new Holder(host.life().orElseThrow()));
    writer.topics().forEach(deal::send);
    return deal.commit();
  }

  private void awaitNext() {
    long dueMs = writer.rate().dueMs(nextIndex++);
    if (dueMs < endMs) {
      scene.at(Duration.ofMillis(dueMs), this::transact);
    }
  }

  private synchronized void transact() {
    awaitNext();
    if (holder != null && holder.isAlive() && holder.unfinished < MAX_UNFINISHED) {
      var deal = new Deal(holder);
      int records = random.nextInt(1, writer.mostRecords() + 1);
      int late = random.nextInt(records);
      deal.sendSome(records - late);
      long openMs =
          (long) (writer.longestOpen().toMillis() * StrictMath.pow(random.nextDouble(), 6));
      scene.expect(scene.after(Duration.ofMillis(openMs)), (due, failure) -> finish(deal, late));
    }
  }

  private synchronized void finish(Deal deal, int lateRecords) {
    if (!deal.holder.isAlive()) {
      deal.end(Outcome.REFUSED);
      return;
    }
    // A later transaction's records lie after these, whichever were sent first.
    deal.sendSome(deal.equals(deal.holder.latest) ? lateRecords : 0);
    if (random.nextDouble() < writer.abortShare()) {
      scene.expect(deal.transaction.abort(), (done, failure) -> deal.end(Outcome.REFUSED));
    } else {
      var unused = deal.commit();
    }
  }

  private synchronized void replace(Holder spent) {
    if (spent.equals(holder) && spent.isAlive()) {
      attach(spent.life);
    }
  }

  private static boolean isFenced(Throwable failure) {
    return Fault.unwrap(failure) instanceof RefusedException refused
        && refused.reason() == RefusedException.Reason.FENCED;
  }

  /** One transactor. */
  private final class Holder {
    final Suvanto life;
    final Claim claim = scene.history.claim(writer.id());
    final Transactor transactor;
    @Nullable Deal latest;
    int unfinished;

    Holder(Suvanto life) {
      this.life = life;
      transactor = life.transactor(writer.id());
      scene.expect(
          transactor.ready(),
          (ready, failure) -> {
            if (failure == null) {
              claim.end(Outcome.OK);
            } else {
              claim.end(Outcome.UNKNOWN);
              scene.later(TIME_AS_ZOMBIE, () -> replace(this));
            }
          });
    }

    boolean isAlive() {
      return host.life().filter(life::equals).isPresent();
    }
  }

  /** One transaction. */
  private final class Deal {
    final Holder holder;
    final Unit unit;
    final Transaction transaction;

    /** Each tells the scene of a record, should the transaction be committed. */
    private final List<Runnable> onCommit = new ArrayList<>();

    private boolean committed;

    Deal(Holder holder) {
      this.holder = holder;
      unit = holder.claim.begin();
      transaction = holder.transactor.begin();
      holder.latest = this;
      holder.unfinished++;
    }

    void sendSome(int records) {
      for (int i = 0; i < records; i++) {
        send(writer.topics().get(random.nextInt(writer.topics().size())));
      }
    }

    void send(String topic) {
      var key = "k" + writer.keys().next(random);
      boolean tombstone = random.nextDouble() < writer.deleteShare();
      var write = unit.write(writer.id() + "/" + holder.claim.id(), topic, key, tombstone);
      long nowMs = scene.now().toEpochMilli();
      var record =
          tombstone
              ? Stamp.tombstone(write.id(), key, nowMs)
              : Stamp.record(write.id(), key, nowMs, random.nextInt(MAX_VALUE_BYTES));
      int valueBytes = record.value() == null ? 0 : record.value().length;
      scene.meter.sent(write.id());
      var sent = transaction.send(holder.life.topic(scene.topic(topic)), record);
      scene.expect(
          sent,
          (position, failure) -> {
            synchronized (TransactingClient.this) {
              if (failure != null) {
                write.failed(failure);
                return;
              }
              Runnable tell =
                  () -> {
                    scene.meter.acknowledged(write.id(), position, valueBytes);
                    scene.stored(key, new Scene.Latest(position, tombstone));
                  };
              write.ok(position);
              if (committed) {
                tell.run();
              } else {
                onCommit.add(tell);
              }
            }
          });
    }

    CompletionStage<Void> commit() {
      unit.committing();
      var commit = transaction.commit();
      scene.expect(
          commit,
          (done, failure) -> {
            if (failure == null) {
              end(Outcome.OK);
            } else {
              end(
                  Fault.unwrap(failure) instanceof RefusedException
                      ? Outcome.REFUSED
                      : Outcome.UNKNOWN);
              if (isFenced(failure)) {
                scene.meter.count(Occurrence.TRANSACTOR_FENCED);
                scene.later(TIME_AS_ZOMBIE, () -> replace(holder));
              }
            }
          });
      return commit;
    }

    void end(Outcome outcome) {
      synchronized (TransactingClient.this) {
        holder.unfinished--;
        unit.end(outcome);
        committed = outcome == Outcome.OK;
        if (committed) {
          onCommit.forEach(Runnable::run);
        }
        scene.meter.count(
            switch (outcome) {
              case OK -> Occurrence.TRANSACTION_COMMITTED;
              case REFUSED -> Occurrence.TRANSACTION_ABORTED;
              case UNKNOWN -> Occurrence.TRANSACTION_UNKNOWN;
            });
      }
    }
  }
}
