package dev.suvanto.actors.group.classic;

import dev.suvanto.actors.fault.Fault;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Hears the heartbeats of one coordinator's Kafka members, and finds whose time is up. None of this
 * is stored or waits for the disk. Time is counted in beats, so a pause of the JVM evicts nobody,
 * and it stands still for a member whose join or sync is unanswered.
 */
public final class Vigil {
  private record Caller(String group, String memberId) {}

  private record Pending(Caller caller, CompletableFuture<ClassicAnswer> replyTo) {}

  private static final class Watched {
    final ClassicMember member;
    long silentMs;

    Watched(ClassicMember member, long silentMs) {
      this.member = member;
      this.silentMs = silentMs;
    }
  }

  private static final class Watch {
    final Standing standing;
    final Map<String, Watched> members = new LinkedHashMap<>();
    long awaitedMs;

    Watch(Standing standing) {
      this.standing = standing;
    }
  }

  private final long beatMs;
  private final Map<String, Watch> watches = new LinkedHashMap<>();
  private final Map<Long, Pending> unanswered = new LinkedHashMap<>();
  private long calls;

  public Vigil(Duration beat) {
    beatMs = beat.toMillis();
  }

  public boolean isEmpty() {
    return watches.isEmpty();
  }

  public void follow(String group, Standing standing) {
    if (standing.members().isEmpty()) {
      watches.remove(group);
      return;
    }
    var watch = new Watch(standing);
    var before = Objects.requireNonNullElse(watches.put(group, watch), new Watch(Standing.GONE));
    if (before.standing.generation() == standing.generation()
        && before.standing.isJoining() == standing.isJoining()) {
      watch.awaitedMs = before.awaitedMs;
    }
    for (var member : standing.members()) {
      var known = before.members.get(member.id());
      watch.members.put(member.id(), new Watched(member, known == null ? 0 : known.silentMs));
    }
  }

  /**
   * Notes a sign of life. The verdict is absent unless it is from a member of the present
   * generation.
   */
  public Optional<ClassicError> heard(String group, Identity identity, int generation) {
    var watch = watches.get(group);
    var watched = watch == null ? null : watch.members.get(identity.memberId());
    if (watch == null
        || watched == null
        || watch.standing.generation() != generation
        || (identity.instanceId().isPresent() && !identity.equals(watched.member.identity()))) {
      return Optional.empty();
    }
    watched.silentMs = 0;
    return Optional.of(Standing.beatIn(watch.standing.phase()));
  }

  /** How long a member has been silent, if that is over half of its session. */
  public Optional<Duration> silence(String group, String memberId) {
    return Optional.ofNullable(watches.get(group))
        .map(watch -> watch.members.get(memberId))
        .filter(watched -> watched.silentMs > watched.member.sessionTimeoutMs() / 2)
        .map(watched -> Duration.ofMillis(watched.silentMs));
  }

  /** The names of the members that have yet to take their part in a round. */
  public List<String> awaited(String group) {
    var watch = watches.get(group);
    if (watch == null || watch.standing.phase() == Phase.STABLE) {
      return List.of();
    }
    var callers = callers();
    return watch.standing.members().stream()
        .filter(member -> !callers.contains(new Caller(group, member.id())))
        .map(ClassicMember::name)
        .toList();
  }

  /** Notes a call on its way to the coordinator. The future must be completed on this thread. */
  public void await(
      String group, ClassicCall call, String freshId, CompletableFuture<ClassicAnswer> replyTo) {
    if (call instanceof ClassicCall.Join join) {
      await(
          new Caller(group, join.member().id().isEmpty() ? freshId : join.member().id()), replyTo);
    } else if (call instanceof ClassicCall.Sync sync) {
      await(new Caller(group, sync.identity().memberId()), replyTo);
    }
  }

  /** The coordinator has forgotten whom it was to answer. */
  public void failUnanswered(Fault why) {
    List.copyOf(unanswered.values()).forEach(call -> call.replyTo.completeExceptionally(why));
  }

  /** Lets one beat pass. A time that is up starts again, in case nothing comes of it. */
  public void beat(BiConsumer<String, Timeout> due) {
    var callers = callers();
    watches.forEach(
        (group, watch) -> {
          long rebalanceMs = 0;
          for (var watched : watch.members.values()) {
            var member = watched.member;
            rebalanceMs = Math.max(rebalanceMs, member.rebalanceTimeoutMs());
            if (callers.contains(new Caller(group, member.id()))) {
              watched.silentMs = 0;
            } else if (watched.silentMs < member.sessionTimeoutMs()) {
              watched.silentMs += beatMs;
            } else {
              watched.silentMs = 0;
              due.accept(group, new Timeout.Session(member.id()));
            }
          }
          if (watch.standing.awaited() && watch.awaitedMs < Math.max(1, rebalanceMs)) {
            watch.awaitedMs += beatMs;
          } else if (watch.standing.awaited()) {
            watch.awaitedMs = 0;
            due.accept(
                group,
                new Timeout.Rebalance(watch.standing.generation(), watch.standing.isJoining()));
          }
        });
  }

  private Set<Caller> callers() {
    return unanswered.values().stream().map(Pending::caller).collect(Collectors.toSet());
  }

  private void await(Caller caller, CompletableFuture<ClassicAnswer> replyTo) {
    long number = calls++;
    unanswered.put(number, new Pending(caller, replyTo));
    var unused =
        replyTo.whenComplete(
            (answer, failure) -> {
              unanswered.remove(number);
              Optional.ofNullable(watches.get(caller.group))
                  .map(watch -> watch.members.get(caller.memberId))
                  .ifPresent(watched -> watched.silentMs = 0);
            });
  }
}
