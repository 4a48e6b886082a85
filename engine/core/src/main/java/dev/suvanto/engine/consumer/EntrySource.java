package dev.suvanto.engine.consumer;

import dev.suvanto.Entry;
import dev.suvanto.Subscription;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.engine.Failures;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.stream.Outlet;
import org.apache.pekko.stream.SourceShape;
import org.apache.pekko.stream.SubscriptionWithCancelException;
import org.apache.pekko.stream.stage.AbstractGraphStageWithMaterializedValue;
import org.apache.pekko.stream.stage.AbstractOutHandler;
import org.apache.pekko.stream.stage.AsyncCallback;
import org.apache.pekko.stream.stage.GraphStageLogic;
import org.jspecify.annotations.Nullable;

/**
 * A subscription as a source. The stream's own thread reads the lent run, one record for each pull,
 * so no entry waits in a buffer from which a revocation could not take it back.
 */
final class EntrySource<K, V, T>
    extends AbstractGraphStageWithMaterializedValue<SourceShape<T>, Subscription> {

  /** Makes the element for a run's present entry, and either finishes or defers the entry. */
  @FunctionalInterface
  interface Emission<K, V, T> {
    T emit(Run<K, V> run, Entry<K, V> entry, Receipts<K, V> receipts);
  }

  private final Outlet<T> out = Outlet.create("Suvanto.out");
  private final SourceShape<T> shape = SourceShape.of(out);
  private final Consumers consumers;
  private final Plan<K, V> plan;
  private final Emission<K, V, T> emission;

  EntrySource(Consumers consumers, Plan<K, V> plan, Emission<K, V, T> emission) {
    this.consumers = consumers;
    this.plan = plan;
    this.emission = emission;
  }

  @Override
  public SourceShape<T> shape() {
    return shape;
  }

  @Override
  public Pair<GraphStageLogic, Subscription> createLogicAndMaterializedValuePair(
      Attributes attributes) {
    var logic = new Logic();
    return Pair.create(logic, logic.session.handle);
  }

  private final class Logic extends GraphStageLogic implements Target<K, V> {
    private final AsyncCallback<Runnable> onStream = createAsyncCallback(Runnable::run);

    /** The lent run, until the stream's thread, or a turn after the stream's end, claims it. */
    private final AtomicReference<@Nullable Run<K, V>> offered = new AtomicReference<>();

    private final Session<K, V> session;
    private final Receipts<K, V> receipts;
    private volatile boolean gone;

    /** Whether it gave a run back for want of demand, and needs no other until it is pulled. */
    private volatile boolean sated;

    private @Nullable Run<K, V> run;
    private boolean endedCleanly;

    Logic() {
      super(shape);
      session = new Session<>(consumers, plan, unused -> this);
      receipts = new Receipts<>(session);
      setHandler(
          out,
          new AbstractOutHandler() {
            @Override
            public void onPull() {
              if (sated) {
                sated = false;
                session.turns.execute(() -> {});
              }
              emitNext();
            }

            @Override
            public void onDownstreamFinish(Throwable cause) {
              endedCleanly =
                  cause instanceof SubscriptionWithCancelException.NonFailureCancellation;
              if (plan.transforms && !endedCleanly) {
                streamEnded(cause);
              }
              cancelStage(cause);
            }
          });
    }

    @Override
    public void preStart() {
      session.start();
    }

    @Override
    public void postStop() {
      gone = true;
      session.whileRunning(endedCleanly ? receipts::awaitRest : receipts::writeOff);
      giveBack();
      refuseOffer();
    }

    private void emitNext() {
      if (run == null) {
        run = offered.getAndSet(null);
      }
      var reading = run;
      if (reading == null || !(isAvailable(out) || reading.halted())) {
        return;
      }
      T element;
      try {
        element = reading.next() ? emission.emit(reading, reading.entry(), receipts) : null;
      } catch (Throwable failure) {
        run = null;
        reading.fail(failure);
        return;
      }
      if (element == null) {
        sated = !isAvailable(out);
        giveBack();
      } else {
        push(out, element);
      }
    }

    private void giveBack() {
      var reading = run;
      run = null;
      if (reading != null) {
        reading.giveBack();
      }
    }

    private void refuseOffer() {
      var unclaimed = offered.getAndSet(null);
      if (unclaimed != null) {
        unclaimed.giveBack();
      }
    }

    @Override
    public void take(Run<K, V> lent) {
      offered.set(lent);
      if (gone) {
        refuseOffer();
      } else {
        onStream.invoke(this::emitNext);
      }
    }

    @Override
    public void beforeStep() {
      receipts.unbooked.book();
    }

    @Override
    public void onLookedAt() {
      receipts.unbooked.onLookedAt();
    }

    @Override
    public void recall() {
      onStream.invoke(this::emitNext);
    }

    @Override
    public long room(Feed<K, V> feed) {
      return plan.group == null
          ? Target.super.room(feed)
          : session.settings.maxUnfinishedEntries() - session.dispatcher.heldTickets();
    }

    @Override
    public boolean full() {
      return gone
          || sated
          || session.committer.isFullOfBytes()
          || session.dispatcher.heldTickets() >= session.settings.maxUnfinishedEntries();
    }

    @Override
    public boolean streams() {
      return true;
    }

    @Override
    public void streamEnded(@Nullable Throwable failure) {
      session.whileRunning(
          () -> {
            if (failure != null) {
              session.drain(
                  new SuvantoException(
                      "%s has stopped transforming, since its stream failed: %s. What was not committed will be read again."
                          .formatted(plan.subject(), Fault.unwrap(failure)),
                      Fault.unwrap(failure)));
            }
            receipts.writeOff();
          });
    }

    @Override
    public void close(@Nullable Throwable failure) {
      onStream.invoke(
          () -> {
            endedCleanly = failure == null;
            if (failure == null) {
              completeStage();
            } else {
              failStage(Failures.translate(failure));
            }
          });
    }
  }
}
