package dev.suvanto.actors.count;

import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** What the partitions of one node have done since it started. Thread-safe. */
public final class Counts {
  /** Of the topics that users see, deleted ones included. */
  public final Traffic traffic = Traffic.apart();

  /** From a batch's arrival at its leader's node until it is acknowledged. */
  public final Latency writes = new Latency();

  public final Tally<Fault.Kind> failedWrites = new Tally<>(Fault.Kind.values());
  public final Latency forces = new Latency();

  /** How often a replica had to be recovered, could not be opened or was found damaged. */
  public final LongAdder storageFailures = new LongAdder();

  public final LongAdder compactions = new LongAdder();
  public final LongAdder failedCompactions = new LongAdder();
  public final LongAdder compactedAwayBytes = new LongAdder();

  /** The partitions that are being compacted, or wait their turn. */
  public volatile int compactionsWaiting;

  /** When a write was last refused for want of room, by the monotonic clock. */
  public volatile long diskFullAtMs = Long.MIN_VALUE;

  private final Map<UUID, Traffic> topics = new ConcurrentHashMap<>();

  /** Starts to count a topic, unless that has begun. */
  public void track(TopicInfo topic) {
    topics.computeIfAbsent(topic.id(), id -> topic.visible() ? traffic.part() : Traffic.apart());
  }

  public Optional<Traffic> of(UUID topicId) {
    return Optional.ofNullable(topics.get(topicId));
  }

  public void forget(UUID topicId) {
    topics.remove(topicId);
  }
}
