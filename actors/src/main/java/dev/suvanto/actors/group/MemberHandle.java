package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Ref;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The thread-safe way to a {@link MemberActor}, which still answers after the actor has gone. */
final class MemberHandle implements Membership {
  private final Map<PartitionId, PartitionActivity> activities = new ConcurrentHashMap<>();
  private final CompletableFuture<Void> left = new CompletableFuture<>();
  final Lease lease;
  private final String group;
  private volatile Claim claim;
  private @Nullable Ref<MemberActor.Command> actor;
  private volatile Fault refusal =
      new Fault(Fault.Kind.FENCED, "The member has left its group, so nothing was committed.");

  MemberHandle(String group, Lease lease) {
    this.group = group;
    claim = new Tenures(group, Optional.of(MemberId.NOBODY), Map.of());
    this.lease = lease;
  }

  synchronized void start(Function<MemberHandle, Ref<MemberActor.Command>> spawn) {
    actor = spawn.apply(this);
  }

  @Override
  public CompletionStage<Void> commit(Map<PartitionId, LogPosition> positions) {
    var replyTo = new CompletableFuture<Void>();
    if (!tell(new MemberActor.Commit(new LinkedHashMap<>(positions), replyTo))) {
      replyTo.completeExceptionally(refusal);
    }
    return replyTo;
  }

  @Override
  public Claim claim() {
    return claim;
  }

  void holds(MemberId member, Map<PartitionId, Long> epochs) {
    claim = new Tenures(group, Optional.of(member), epochs);
  }

  @Override
  public void release(Set<PartitionId> partitions) {
    partitions.forEach(activities::remove);
    tell(new MemberActor.Release(List.copyOf(partitions)));
  }

  @Override
  public void report(PartitionId partition, PartitionActivity activity) {
    activities.put(partition, activity);
  }

  @Override
  public CompletionStage<Void> leave() {
    tell(new MemberActor.Leave());
    return left;
  }

  @Override
  public void abandon() {
    tell(new MemberActor.Abandon());
  }

  @Override
  public boolean inForce() {
    return lease.holds();
  }

  /** All but the idle ones. */
  Map<PartitionId, PartitionActivity> activities() {
    var busy = new HashMap<>(activities);
    busy.values().removeIf(PartitionActivity.IDLE::equals);
    return busy;
  }

  PartitionActivity activityIn(PartitionId partition) {
    return activities.getOrDefault(partition, PartitionActivity.IDLE);
  }

  synchronized boolean tell(MemberActor.Command command) {
    if (actor != null) {
      actor.tell(command);
    }
    return actor != null;
  }

  void ended(@Nullable Fault fault) {
    if (fault != null && fault.kind() == Fault.Kind.CLOSED) {
      refusal = fault;
    }
    synchronized (this) {
      if (actor != null) {
        actor.stop();
        actor = null;
      }
    }
    if (fault == null) {
      left.complete(null);
    } else {
      left.completeExceptionally(fault);
    }
  }
}
