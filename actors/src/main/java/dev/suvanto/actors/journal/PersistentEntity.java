package dev.suvanto.actors.journal;

import dev.suvanto.actors.fault.Fault;
import java.util.List;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.japi.pf.PFBuilder;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.RecoveryCompleted;
import org.apache.pekko.persistence.typed.SnapshotAdapter;
import org.apache.pekko.persistence.typed.scaladsl.Effect;
import org.apache.pekko.persistence.typed.scaladsl.EffectBuilder;
import org.apache.pekko.persistence.typed.scaladsl.EventSourcedBehavior;
import scala.Tuple2;
import scala.runtime.BoxedUnit;

/**
 * One life of a coordinator on Pekko Persistence. A command is a round, and an event is the round's
 * change, already encoded, so no serializer is involved. A failed write stops the entity; {@link
 * Rounds} backs off on the stage's clock and starts the next.
 */
final class PersistentEntity<C, E, R> implements SnapshotAdapter<Ledger<C, E, R>> {
  /** Only one round is ever under way. */
  private static final int STASH_CAPACITY = 4;

  private final Life<C, E, R> life;
  private final OpenJournals journals;
  private final String id;

  /** Read before each write, as Pekko asks only once the journal is at work on another thread. */
  private boolean snapshotDue;

  PersistentEntity(Life<C, E, R> life, OpenJournals journals, String id) {
    this.life = life;
    this.journals = journals;
    this.id = id;
  }

  /**
   * Built with Pekko's Scala API, since only that has a switch to keep each change off the host's
   * event stream and dispatcher.
   */
  @SuppressWarnings("unchecked") // The Scala trait extends Behavior, which Java cannot see.
  Behavior<List<C>> behavior() {
    var signals = new PFBuilder<Tuple2<Ledger<C, E, R>, Signal>, BoxedUnit>();
    return (Behavior<List<C>>)
        EventSourcedBehavior.<List<C>, Entry, Ledger<C, E, R>>apply(
                PersistenceId.ofUniqueId(id), life.newLedger(), this::onRound, life::catchUp)
            .withJournalPluginId("suvanto.coordinators.journal")
            .withSnapshotPluginId("suvanto.coordinators.snapshot-store")
            .withStashCapacity(STASH_CAPACITY)
            .withEventPublishing(false)
            .snapshotWhen((ledger, change, sequenceNr) -> snapshotDue)
            .snapshotAdapter(this)
            .receiveSignal(signals.matchAny(told -> onSignal(told._2())).build());
  }

  @Override
  public Object toJournal(Ledger<C, E, R> ledger) {
    return ledger.snapshot();
  }

  @Override
  public Ledger<C, E, R> fromJournal(Object snapshot) {
    return life.catchUp(life.newLedger(), (Entry) snapshot);
  }

  private Effect<Entry, Ledger<C, E, R>> onRound(Ledger<C, E, R> ledger, List<C> commands) {
    snapshotDue = life.journal().wantsSnapshot();
    var decision = ledger.decide(commands);
    EffectBuilder<Entry, Ledger<C, E, R>> effect =
        decision.change().isPresent() ? Effect.persist(decision.change().get()) : Effect.none();
    return effect.thenRun(
        written -> {
          life.decided().tell(decision.result());
          return BoxedUnit.UNIT;
        });
  }

  private BoxedUnit onSignal(Signal signal) {
    if (signal instanceof RecoveryCompleted) {
      journals.find(id).thenAccept(OpenJournals.Open::forgetHistory);
    } else if (signal instanceof PostStop) {
      life.ended()
          .tell(
              new Fault(
                  Fault.Kind.OUTCOME_UNKNOWN,
                  "%s stopped, so the request may or may not have taken effect. The log says why."
                      .formatted(life.name())));
    }
    return BoxedUnit.UNIT;
  }
}
