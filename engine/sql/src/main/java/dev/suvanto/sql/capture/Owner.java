package dev.suvanto.sql.capture;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import java.sql.SQLException;
import java.util.Set;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/**
 * The work of the one instance that captures a table: it copies the table, and follows its changes.
 *
 * <p>The checkpoint in the engine is the only truth. The slot is told of a position once that is
 * committed, so it is never ahead, and a stream always starts from the checkpoint. A copy is made
 * at a snapshot, after following the changes up to exactly that snapshot's position. So no change
 * is missed or repeated, whichever step a crash cuts short.
 */
final class Owner {
  private static final long FOR_EVER = Long.MAX_VALUE;

  /** How long transactions gather in one commit while more keep arriving. */
  private static final long GATHER_MS = 100;

  /** The driver cannot wait for a message and a time-out together. */
  private static final long IDLE_MS = 5;

  /** The refusals that do not end a capture, or are no fault of its table or topic. */
  private static final Set<Reason> PASSING =
      Set.of(Reason.UNAVAILABLE, Reason.FENCED, Reason.CLOSED);

  private final Sessions sessions;
  private final Session control;
  private final Slot slot;
  private final Publication publication;
  private final SystemCatalog catalog;
  private final Destination destination;
  private final Progress progress;
  private final Pulse pulse;
  private final long checkIntervalMs;
  private final String topic;
  private final String name;

  private Checkpoint committed;
  private SourceTable table;
  private long checkedMs;
  private long committedMs;

  /** Takes the topic over. Nothing is made in the database until it has passed every check. */
  Owner(CaptureLife life, Session control, Destination destination) throws SQLException {
    this.control = control;
    this.destination = destination;
    sessions = life.sessions;
    progress = life.progress;
    pulse = life.pulse;
    topic = life.identity.topic();
    checkIntervalMs = life.settings.checkInterval().toMillis();
    slot = new Slot(control, life.slotName());
    publication = new Publication(control, slot.name());
    catalog = new SystemCatalog(control, slot.name());
    slot.checkServer();
    sessions.replicating().close();
    name = catalog.resolve(life.identity.table());
    var saved = destination.takeOver();
    var origin =
        new Checkpoint.Origin(
            catalog.system(), name, destination.topicId().orElseThrow(destination::topicDeleted));
    committed =
        saved
            .filter(found -> found.lsn() > 0 && found.origin().topic().equals(origin.topic()))
            .orElse(Checkpoint.first(origin));
    checkOrigin(origin);
    table = describe();
    openSlot();
  }

  /** Ends only by an exception. */
  void run() throws SQLException {
    while (true) {
      if (committed.suits(table)) {
        follow(FOR_EVER);
      } else {
        try {
          copy();
        } catch (RefusedException refusal) {
          throw withdrawnIfUseless(refusal);
        }
      }
    }
  }

  /** Without a copy the slot has nothing to give, so a capture that fails must not keep its WAL. */
  private RefusedException withdrawnIfUseless(RefusedException refusal) throws SQLException {
    if (committed.copied() == null && !PASSING.contains(refusal.reason())) {
      destination.abort();
      destination.commit(committed); // A successor needs the slot. This fails if there is one.
      slot.drop();
      if (publication.isOwned()) {
        publication.drop();
      }
    }
    return refusal;
  }

  private void checkOrigin(Checkpoint.Origin origin) {
    if (committed.version() != Checkpoint.VERSION) {
      throw new RefusedException(
          Reason.CONFLICT,
          "The capture into topic '%s' has a checkpoint of version %d, which this Suvanto cannot read. Run a newer one."
              .formatted(topic, committed.version()));
    }
    if (!committed.origin().equals(origin)) {
      throw new RefusedException(
          Reason.CONFLICT,
          "Topic '%s' holds table %s of database %s, so %s of %s is not captured into it. Choose another topic, or remove that capture first."
              .formatted(
                  topic,
                  committed.origin().table(),
                  committed.origin().system(),
                  name,
                  origin.system()));
    }
  }

  private void openSlot() throws SQLException {
    slot.evict();
    if (committed.copied() == null) {
      publication.publish(table);
      try (var patient = sessions.ordinary()) {
        patient.bePatient();
        new Slot(patient, slot.name()).create();
      } catch (RefusedException noSlot) {
        throw withdrawnIfUseless(noSlot);
      }
    } else {
      checkNoGap();
    }
  }

  private void checkNoGap() throws SQLException {
    if (!publication.exists() || !slot.reaches(committed.lsn())) {
      destination.commit(committed); // A successor moves the slot too. This fails if there is one.
      throw new RefusedException(
          Reason.CONFLICT,
          "The capture into topic '%s' cannot go on from %s: its slot or publication %s was dropped, was moved, or has lost its WAL. The topic is unchanged. To accept the gap, remove the capture and start it again; it then writes the rows that differ."
              .formatted(
                  topic, LogSequenceNumber.valueOf(committed.lsn()).asString(), slot.name()));
    }
  }

  /** A table that has lost its key leaves the publication, so that its own writes go on working. */
  private SourceTable describe() throws SQLException {
    try {
      return catalog.describe(name);
    } catch (RefusedException unfit) {
      publication.dropKeyless(String.valueOf(unfit.getMessage()));
      throw unfit;
    }
  }

  private void copy() throws SQLException {
    table = describe();
    if (!table.isPublished() && committed.copied() != null) {
      // Changes are missing from here on, so later ones could not be made into whole rows.
      follow(Progress.endOf(control));
      commit(committed.uncopied());
    }
    publication.publish(table);
    try (var snapshot = Snapshot.take(sessions, name)) {
      table = describe();
      if (!table.isPublished() || !snapshot.sees(table, slot.name())) {
        return;
      }
      if (committed.copied() != null) {
        follow(snapshot.lsn());
      }
      var checkpoint = committed.at(snapshot.lsn(), 0);
      new Copy(destination, pulse, checkpoint).from(snapshot, table, catalog.format(table));
      commit(checkpoint.inStepWith(table));
    }
  }

  /** Applies the transactions below a position or, with none, until a copy is needed. */
  private void follow(long untilLsn) throws SQLException {
    try (var session = sessions.replicating()) {
      checkNoGap();
      var stream = slot.stream(session, committed.lsn());
      pulse.keepAlive(stream);
      checkNoGap(); // Only now can nobody else move the slot.
      var changes = new Changes(destination, catalog, committed);
      confirm(stream);
      while (advance(stream, changes, untilLsn)) {
        pulse.beat();
      }
      commit(changes.checkpoint());
      destination.trim();
    } finally {
      pulse.keepAlive(null);
    }
    slot.evict();
  }

  /** Takes one message, or notes that there is none. Tells whether to go on. */
  private boolean advance(PGReplicationStream stream, Changes changes, long untilLsn)
      throws SQLException {
    var bytes = stream.readPending();
    if (bytes != null) {
      var message = PgOutput.decode(bytes);
      if (message instanceof Message.Begin begin && begin.commitLsn() >= untilLsn) {
        return false;
      }
      apply(message, changes);
    } else if (!changes.isInTransaction()) {
      changes.passTo(Math.min(stream.getLastReceiveLSN().asLong(), untilLsn));
    }
    if (progress.isAsked() || Pulse.nowMs() - checkedMs >= checkIntervalMs) {
      progress.measure(control);
      check(changes);
    }
    var reached = changes.checkpoint();
    if (!changes.isInTransaction()) {
      if (untilLsn == FOR_EVER ? reached.stale() : reached.lsn() >= untilLsn) {
        return false;
      }
      if (isTimeToCommit(reached, bytes == null)) {
        commit(reached);
        destination.trim();
        confirm(stream);
      }
    }
    if (bytes == null) {
      pulse.rest(IDLE_MS);
    }
    return true;
  }

  private boolean isTimeToCommit(Checkpoint reached, boolean idle) {
    if (destination.isOpen()) {
      return idle || destination.isOpenFor(GATHER_MS);
    }
    boolean due = Pulse.nowMs() - committedMs >= checkIntervalMs && !reached.equals(committed);
    return due || (!reached.stale() && progress.isAwaited(reached.lsn()));
  }

  private void apply(Message message, Changes changes) throws SQLException {
    if (message instanceof Message.RowChange change) {
      changes.apply(change);
    } else if (message instanceof Message.Begin begin) {
      changes.begin(begin);
    } else if (message instanceof Message.Commit commit) {
      changes.commit(commit);
    } else if (message instanceof Message.Truncate truncate) {
      changes.truncate(truncate);
    } else if (message instanceof Message.Relation relation) {
      check(changes);
      changes.describe(relation, table);
    }
  }

  private void check(Changes changes) throws SQLException {
    checkedMs = Pulse.nowMs();
    if (destination.topicId().filter(committed.origin().topic()::equals).isEmpty()) {
      throw destination.topicDeleted();
    }
    table = describe();
    changes.notice(table);
  }

  private void commit(Checkpoint checkpoint) throws SQLException {
    destination.commit(checkpoint);
    committed = checkpoint;
    committedMs = Pulse.nowMs();
    progress.committed(checkpoint);
  }

  private void confirm(PGReplicationStream stream) throws SQLException {
    var lsn = LogSequenceNumber.valueOf(committed.lsn());
    stream.setFlushedLSN(lsn);
    stream.setAppliedLSN(lsn);
    stream.forceUpdateStatus();
  }
}
