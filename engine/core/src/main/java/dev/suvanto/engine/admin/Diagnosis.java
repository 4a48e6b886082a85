package dev.suvanto.engine.admin;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.GroupStatus;
import dev.suvanto.actors.group.GroupStatus.Owner;
import dev.suvanto.actors.group.GroupStatus.Progress;
import dev.suvanto.actors.group.PartitionActivity.Kind;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.transaction.TransactionStatus;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.admin.GroupDescription.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Works out what each partition of a group is waiting on. Where several things hold a partition up,
 * it names the one that has to be put right first.
 */
final class Diagnosis {
  /** What all the groups of one description are judged by. */
  record Scene(
      CatalogState catalog,
      List<TransactionStatus> transactions,
      long nowMs,
      Duration stuckAfter) {}

  private final GroupStatus group;
  private final Scene scene;
  private final OwnerWaits owners;

  Diagnosis(GroupStatus group, Scene scene) {
    this.group = group;
    this.scene = scene;
    owners = new OwnerWaits(group);
  }

  /** Whether the list of transactions could explain this row. */
  static boolean mayAwaitTransaction(Progress row) {
    return row.stagedBy().isPresent() || isHeldBack(row);
  }

  GroupDescription.Partition of(Progress row) {
    var command = statusCommandIfOnlyHeld(row);
    boolean onlyHeld = command.isPresent();
    var wait =
        command
            .map(it -> "It is held only to choose an owner, and never read. See `" + it + "`.")
            .map(words -> Wait.passing(State.CAUGHT_UP, words))
            .orElseGet(() -> waitOf(row));
    return new GroupDescription.Partition(
        row.topic(),
        row.partition().index(),
        row.owner().map(Owner::memberId),
        row.committed().stream().mapToLong(LogPosition::offset).findAny(),
        row.endOffset(),
        onlyHeld ? OptionalLong.of(0) : row.lag(),
        instant(row.lastProgressMs()),
        wait.state(),
        wait.lasting() || (hasLasted(wait) && (isBehind(row) || !isHarmlessWithoutLag(wait))),
        wait.offset(),
        instant(wait.sinceMs()),
        wait.words());
  }

  /** Mirrors and captures choose their owner by who holds the topic of their own checkpoints. */
  private Optional<String> statusCommandIfOnlyHeld(Progress row) {
    var topic = row.topic();
    if (topic.equals("__" + group.name())) {
      return Optional.of("suvanto mirror --status");
    }
    return group.name().startsWith("sql.")
            && topic.startsWith("capture.")
            && topic.endsWith(".checkpoint")
        ? Optional.of("suvanto sql list")
        : Optional.empty();
  }

  private Wait waitOf(Progress row) {
    var said = row.owner().flatMap(owners::of);
    return said.filter(Wait::lasting)
        .or(() -> row.backlog().fault().map(fault -> outOfReach(row, fault)))
        .or(() -> lostPosition(row))
        .or(() -> handOver(row, said))
        .or(() -> row.owner().isEmpty() ? Optional.of(unowned(row)) : Optional.empty())
        .or(() -> staged(row).filter(this::hasLasted))
        .or(() -> row.owner().flatMap(owner -> owned(row, owner, said)))
        .or(() -> tooFewReplicas(row))
        .or(() -> openTransaction(row))
        .orElseGet(() -> Wait.passing(State.CAUGHT_UP, "It is waiting for new records."));
  }

  private Wait outOfReach(Progress row, Fault fault) {
    if (fault.kind() != Fault.Kind.NOT_LEADER) {
      return Wait.lasting(State.UNREADABLE, "Its log cannot be read: " + fault.getMessage());
    }
    boolean led =
        scene
            .catalog
            .partition(row.partition())
            .flatMap(info -> scene.catalog.node(info.leader()))
            .filter(node -> node.up())
            .isPresent();
    return tooFewReplicas(row)
        .filter(few -> led)
        .orElseGet(() -> Wait.lasting(State.NO_LEADER, String.valueOf(fault.getMessage())));
  }

  private Optional<Wait> tooFewReplicas(Progress row) {
    return scene
        .catalog
        .partition(row.partition())
        .filter(info -> info.inSync().size() < info.minInSync())
        .map(
            info ->
                Wait.lasting(
                    State.TOO_FEW_REPLICAS,
                    "%s takes no records, with %d of the %d replicas in sync that it needs. Start or repair the nodes %s."
                        .formatted(
                            row.partition(),
                            info.inSync().size(),
                            info.minInSync(),
                            info.replicas().stream()
                                .filter(node -> !info.inSync().contains(node))
                                .toList())));
  }

  /** An owner that has records in hand may yet get past the gap, and an idle one may skip it. */
  private Optional<Wait> lostPosition(Progress row) {
    long offset = row.committed().map(LogPosition::offset).orElse(-1L);
    long startOffset = row.backlog().log().map(PartitionStatus::startOffset).orElse(0L);
    if (offset < 0
        || offset >= startOffset
        || row.owner().filter(owner -> owner.activity().offset() >= offset).isPresent()) {
      return Optional.empty();
    }
    String words =
        "Its position is offset %d, but retention has deleted everything before %d. To accept the gap, stop its members and run `suvanto group reset %s --topic %s --to oldest`, which rewinds that topic's other partitions too, or read with skipDeleted()."
            .formatted(offset, startOffset, group.name(), row.topic());
    return Optional.of(
        (row.owner().isEmpty()
                ? Wait.lasting(State.POSITION_LOST, words)
                : Wait.passing(State.POSITION_LOST, words).since(standstillMs(row)))
            .at(offset));
  }

  private Optional<Wait> handOver(Progress row, Optional<Wait> said) {
    if (!group.awaited().isEmpty()) {
      return Optional.of(
          Wait.passing(
                  State.HAND_OVER,
                  "The group's Kafka clients are rebalancing, and wait for '%s'. A client takes part when it next calls poll(), and is dropped after its max.poll.interval.ms."
                      .formatted(String.join("', '", group.awaited())))
              .since(row.standingSinceMs()));
    }
    return row.owner()
        .filter(Owner::revoking)
        .map(
            owner ->
                Wait.passing(
                        State.HAND_OVER,
                        "It moves when member '%s' has finished and committed its work in flight, or has passed its deadline.%s"
                            .formatted(
                                owner.memberName(), said.map(it -> " " + it.words()).orElse("")))
                    .at(owner.activity().offset())
                    .since(row.standingSinceMs()));
  }

  private Wait unowned(Progress row) {
    return staged(row)
        .orElseGet(
            () ->
                Wait.passing(
                        State.NO_MEMBER,
                        group.members().isEmpty()
                            ? "The group has no members. Start its application, pipeline or connector, or delete the group if it is no longer used."
                            : "None of the group's members has been given it. Start one that reads '%s'."
                                .formatted(row.topic()))
                    .since(standstillMs(row)));
  }

  private Optional<Wait> owned(Progress row, Owner owner, Optional<Wait> said) {
    var kind = owner.activity().kind();
    if (!isBehind(row) && (kind == Kind.IDLE || kind == Kind.QUEUED || kind == Kind.NO_DEMAND)) {
      return Optional.empty();
    }
    var uncommitted = uncommitted(row, owner);
    return said.filter(wait -> hasLasted(wait) || kind == Kind.PAUSED)
        .or(() -> uncommitted.filter(this::hasLasted))
        .or(() -> said)
        .or(() -> uncommitted)
        .or(() -> Optional.of(reading(row, owner)));
  }

  private Optional<Wait> uncommitted(Progress row, Owner owner) {
    return owner.activity().uncommittedSinceMs().stream()
        .filter(any -> isBehind(row))
        .mapToObj(
            sinceMs ->
                Wait.passing(
                        State.UNCOMMITTED,
                        "Member '%s' commits by hand, and has not committed what it has handled, which a successor would handle again. The application must call commit()."
                            .formatted(owner.memberName()))
                    .at(nextOffset(row))
                    .since(Math.max(sinceMs, arrivalMs(row))))
        .findAny();
  }

  private Wait reading(Progress row, Owner owner) {
    String form =
        owner.kafkaClient()
            ? "Kafka client '%s' has yet to commit offset %d. Only its commits and heartbeats are seen here; if this lasts, check that it polls and commits."
            : "Member '%s' has yet to commit offset %d. If this lasts, its log says why a fetch or a commit fails; a pipeline may be waiting for another input.";
    return Wait.passing(State.READING, form.formatted(owner.memberName(), nextOffset(row)))
        .at(nextOffset(row))
        .since(standstillMs(row));
  }

  private Optional<Wait> staged(Progress row) {
    return row.stagedBy()
        .map(
            id -> {
              var found =
                  scene.transactions.stream().filter(each -> each.id().equals(id)).findAny();
              return awaiting(
                  State.STAGED_POSITION,
                  "The open transaction of '%s' has staged a position here, and no new owner can start until it ends."
                      .formatted(id),
                  found);
            });
  }

  private Optional<Wait> openTransaction(Progress row) {
    if (!isHeldBack(row)) {
      return Optional.empty();
    }
    long offset = row.endOffset().orElseThrow();
    var oldest =
        scene.transactions.stream()
            .filter(each -> each.participants().partitions().contains(row.partition()))
            .min(Comparator.comparingLong(TransactionStatus::startedMs));
    String words =
        "Committed readers cannot pass offset %d until %s ends."
            .formatted(
                offset,
                oldest
                    .map(it -> "the transaction of '" + it.id() + "'")
                    .orElse("an open transaction"));
    return Optional.of(awaiting(State.OPEN_TRANSACTION, words, oldest).at(offset));
  }

  private static Wait awaiting(State state, String cause, Optional<TransactionStatus> known) {
    if (known.isEmpty()) {
      return Wait.passing(state, cause + " If this lasts, see `suvanto transaction list`.");
    }
    var transaction = known.get();
    String remedy =
        transaction.state() == TransactionStatus.State.OPEN
            ? " It times out at %s; to end it now, run `suvanto transaction abort %s`."
                .formatted(
                    Instant.ofEpochMilli(transaction.startedMs() + transaction.timeoutMs()),
                    transaction.id())
            : " It is decided, and waits for one of its partitions or groups to be within reach.";
    return Wait.passing(state, cause + remedy).since(transaction.startedMs());
  }

  /** A reader that has committed beyond the stable offset does not wait for transactions. */
  private static boolean isHeldBack(Progress row) {
    return !isBehind(row)
        && row.backlog()
            .log()
            .filter(log -> log.stableOffset() < log.highWatermark())
            .filter(log -> nextOffset(row) <= log.stableOffset())
            .isPresent();
  }

  private static boolean isBehind(Progress row) {
    return row.lag().orElse(0) > 0;
  }

  private static boolean isHarmlessWithoutLag(Wait wait) {
    return wait.state() == State.NO_MEMBER || wait.state() == State.PAUSED;
  }

  private boolean hasLasted(Wait wait) {
    return wait.sinceMs().stream()
        .anyMatch(sinceMs -> scene.nowMs - sinceMs >= scene.stuckAfter.toMillis());
  }

  private static long nextOffset(Progress row) {
    return Math.max(
        row.committed().map(LogPosition::offset).orElse(0L),
        row.backlog().log().map(PartitionStatus::startOffset).orElse(0L));
  }

  /** Since when it has had the same owner, the same position, and something to read. */
  private long standstillMs(Progress row) {
    return Math.max(
        arrivalMs(row), Math.max(row.standingSinceMs(), row.lastProgressMs().orElse(0)));
  }

  /** The next record's timestamp is its producer's, and says nothing if it lies in the future. */
  private long arrivalMs(Progress row) {
    long timestampMs = row.backlog().nextTimestampMs().orElse(0);
    return timestampMs > scene.nowMs + scene.stuckAfter.toMillis()
        ? 0
        : Math.min(timestampMs, scene.nowMs);
  }

  private static Optional<Instant> instant(OptionalLong atMs) {
    return atMs.stream().mapToObj(Instant::ofEpochMilli).findAny();
  }
}
