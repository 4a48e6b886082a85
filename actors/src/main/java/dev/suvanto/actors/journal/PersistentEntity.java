package dev.suvanto.actors.journal;

import dev.suvanto.actors.fault.Fault;
import java.util.List;
import java.util.Optional;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.RecoveryCompleted;
import org.apache.pekko.persistence.typed.SnapshotAdapter;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;

/**
 * One life of a coordinator on Pekko Persistence. A command is a round, and an event is the round's
 * change, already encoded, so no serializer is involved. A failed write stops the entity; {@link
 * Rounds} backs off on the stage's clock and starts the next.
 */
final class PersistentEntity<C, E, R>
    extends EventSourcedBehavior<List<C>, Entry, Ledger<C, E, R>> {
  /** Only one round is ever under way. */
  private static final int STASH_CAPACITY = 4;

  private final Life<C, E, R> life;
  private final OpenJournals journals;

  /** Read before each write, as Pekko asks only once the journal is at work on another thread. */
  private boolean snapshotDue;

  PersistentEntity(Life<C, E, R> life, OpenJournals journals, String id) {
    super(PersistenceId.ofUniqueId(id));
    this.life = life;
    this.journals = journals;
  }

  /**
   * The behavior to run. Pekko would otherwise put each change on the host's event stream, from the
   * host's dispatcher, and its Java API has no switch for that.
   */
  @SuppressWarnings("unchecked") // The Scala trait extends Behavior, which Java cannot see.
  Behavior<List<C>> unpublished() {
    return (Behavior<List<C>>) createEventSourcedBehavior().withEventPublishing(false);
  }

  @Override
  public String journalPluginId() {
    return "suvanto.coordinators.journal";
  }

  @Override
  public String snapshotPluginId() {
    return "suvanto.coordinators.snapshot-store";
  }

  @Override
  public Optional<Integer> stashCapacity() {
    return Optional.of(STASH_CAPACITY);
  }

  @Override
  public Ledger<C, E, R> emptyState() {
    return life.newLedger();
  }

  @Override
  public CommandHandler<List<C>, Entry, Ledger<C, E, R>> commandHandler() {
    return this::onRound;
  }

  @Override
  public EventHandler<Ledger<C, E, R>, Entry> eventHandler() {
    return life::catchUp;
  }

  @Override
  public boolean shouldSnapshot(Ledger<C, E, R> ledger, Entry change, long sequenceNr) {
    return snapshotDue;
  }

  @Override
  public SnapshotAdapter<Ledger<C, E, R>> snapshotAdapter() {
    return new SnapshotAdapter<>() {
      @Override
      public Object toJournal(Ledger<C, E, R> ledger) {
        return ledger.snapshot();
      }

      @Override
      public Ledger<C, E, R> fromJournal(Object snapshot) {
        return life.catchUp(life.newLedger(), (Entry) snapshot);
      }
    };
  }

  @Override
  public SignalHandler<Ledger<C, E, R>> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(
            RecoveryCompleted.instance(),
            ledger ->
                journals.find(persistenceId().id()).thenAccept(OpenJournals.Open::forgetHistory))
        .onSignal(PostStop.instance(), ledger -> onStopped())
        .build();
  }

  private Effect<Entry, Ledger<C, E, R>> onRound(Ledger<C, E, R> ledger, List<C> commands) {
    snapshotDue = life.journal().wantsSnapshot();
    var decision = ledger.decide(commands);
    return decision
        .change()
        .map(change -> Effect().persist(change))
        .orElseGet(() -> Effect().none())
        .thenRun(() -> life.decided().tell(decision.result()));
  }

  private void onStopped() {
    life.ended()
        .tell(
            new Fault(
                Fault.Kind.OUTCOME_UNKNOWN,
                "%s stopped, so the request may or may not have taken effect. The log says why."
                    .formatted(life.name())));
  }
}
