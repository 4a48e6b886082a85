package dev.suvanto.engine.consumer;

import dev.suvanto.Start;
import dev.suvanto.Subscription;
import dev.suvanto.TopicPartition;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.MemberEvent;
import dev.suvanto.actors.group.MemberSpec;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Cancellable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which partitions a subscription holds: what its group assigns, or what a lone reader chose. */
final class Holdings<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);

  /** What is held at one time, and the way to hear of the next change. */
  record Snapshot(Set<TopicPartition> partitions, CompletableFuture<Snapshot> next) {}

  /** Completes when the first partitions have found their starts. */
  final CompletableFuture<Void> ready = new CompletableFuture<>();

  private final Session<K, V> session;
  private final Plan<K, V> plan;
  private final Catalog catalog;
  private final Map<PartitionId, Feed<K, V>> feeds = new LinkedHashMap<>();
  private final Map<TopicPartition, Feed<K, V>> held = new LinkedHashMap<>();
  private final List<Feed<K, V>> toRelease = new ArrayList<>();
  private volatile Snapshot snapshot = new Snapshot(Set.of(), new CompletableFuture<>());
  private Cancellable growth = Cancellable.NOTHING;
  private boolean assigned;

  Holdings(Session<K, V> session) {
    this.session = session;
    plan = session.plan;
    catalog = session.consumers.engine().node().catalog();
  }

  /** Any thread may call it. */
  Snapshot snapshot() {
    return snapshot;
  }

  /** A copy, in which those that are lost but still busy are included. */
  List<Feed<K, V>> feeds() {
    return List.copyOf(feeds.values());
  }

  int size() {
    return feeds.size();
  }

  @Nullable Feed<K, V> held(TopicPartition partition) {
    return held.get(partition);
  }

  /** Gets partitions, now that the topics exist. */
  void acquire(TopicInfo firstTopic) {
    if (plan.group != null) {
      var topics =
          plan.topics.stream().map(topic -> topic.spec().name()).collect(Collectors.toSet());
      session.ledger.joined(
          session
              .consumers
              .engine()
              .node()
              .groups()
              .join(
                  plan.group,
                  new MemberSpec(plan.member, topics, plan.deadline),
                  event -> session.whileRunning(() -> onEvent(event))));
      return;
    }
    var topic = catalog.state().topic(firstTopic.name()).orElse(firstTopic);
    int count = topic.partitions().size();
    if (plan.partitions.isEmpty()) {
      take(topic, IntStream.range(0, count).boxed().toList(), plan.start);
      if (!plan.stopsAtEnd) {
        growth =
            catalog.watch(
                state ->
                    state
                        .topic(topic.id())
                        .ifPresent(now -> session.whileRunning(() -> grow(now))));
      }
    } else if (Collections.max(plan.partitions) < count) {
      take(topic, plan.partitions, plan.start);
    } else {
      session.drain(
          new Fault(
              Fault.Kind.NOT_FOUND,
              "Topic '%s' has no partition %d, so nothing was read. Choose from 0 to %d."
                  .formatted(topic.name(), Collections.max(plan.partitions), count - 1)));
    }
  }

  private void grow(TopicInfo topic) {
    var added = IntStream.range(feeds.size(), topic.partitions().size()).boxed().toList();
    if (!added.isEmpty()) {
      take(topic, added, Start.oldest());
    }
  }

  private void take(TopicInfo topic, List<Integer> indexes, Start start) {
    var partitions = new LinkedHashMap<PartitionId, Optional<LogPosition>>();
    indexes.forEach(index -> partitions.put(topic.partition(index), Optional.empty()));
    assign(partitions, start);
  }

  private void onEvent(MemberEvent event) {
    if (event instanceof MemberEvent.Assigned given) {
      assign(given.partitions(), plan.start);
    } else if (event instanceof MemberEvent.Revoke revoke) {
      giveUp(revoke.partitions(), Feed.Hold.REVOKED);
    } else if (event instanceof MemberEvent.Lost lost) {
      LOG.warn("A member of group '{}' has lost {}: {}", plan.group, lost.partitions(), lost.why());
      giveUp(lost.partitions(), Feed.Hold.LOST);
      publish();
    } else if (event instanceof MemberEvent.Failed failed) {
      session.drain(failed.fault());
      giveUp(List.copyOf(feeds.keySet()), Feed.Hold.LOST);
      publish();
    }
  }

  private void assign(Map<PartitionId, Optional<LogPosition>> partitions, Start start) {
    var starts = new ArrayList<CompletableFuture<Void>>();
    partitions.forEach(
        (id, committed) -> {
          var feed = new Feed<>(id, plan.topic(id.topic()).orElseThrow());
          feeds.put(id, feed);
          held.put(feed.name, feed);
          starts.add(
              session
                  .moves
                  .start(feed, committed, plan.starts.getOrDefault(id.index(), startOf(id, start)))
                  .toCompletableFuture());
          session.traffic.admit(feed);
        });
    publish();
    if (!assigned) {
      assigned = true;
      CompletableFuture.allOf(starts.toArray(CompletableFuture<?>[]::new))
          .thenRun(session::onStarted);
    }
  }

  /** A partition that was added while the member ran is read whole, or "newest" would skip. */
  private Start startOf(PartitionId id, Start start) {
    var atStart = session.topicsAtStart().get(id.topic());
    boolean added =
        atStart != null
            && !(atStart.id().equals(id.topicId()) && id.index() < atStart.partitions().size());
    return added && !(start instanceof Start.Time) ? Start.oldest() : start;
  }

  private void giveUp(Collection<PartitionId> partitions, Feed.Hold hold) {
    for (var id : partitions) {
      var feed = feeds.get(id);
      if (feed != null && feed.held()) {
        feed.hold = hold;
        if (hold == Feed.Hold.LOST) {
          held.remove(feed.name, feed);
        }
        session.traffic.giveUp(feed);
      }
    }
  }

  /** Notes that a feed which is being given up has become quiet. */
  void retire(Feed<K, V> feed) {
    if (feeds.remove(feed.id, feed)) {
      held.remove(feed.name, feed);
      toRelease.add(feed);
    }
  }

  /** Releases all retired feeds in one call. */
  void release() {
    if (!toRelease.isEmpty()) {
      session.ledger.release(toRelease);
      toRelease.forEach(feed -> feed.hold = Feed.Hold.RELEASED);
      toRelease.clear();
      publish();
    }
  }

  /** Holds nothing any more, and tells all who wait why. */
  void close(Throwable why) {
    growth.cancel();
    held.clear();
    publish();
    snapshot.next().completeExceptionally(why);
    ready.completeExceptionally(why);
  }

  private void publish() {
    var before = snapshot;
    if (!before.partitions().equals(held.keySet())) {
      var now = Collections.unmodifiableSet(new LinkedHashSet<>(held.keySet()));
      var after = new Snapshot(now, new CompletableFuture<>());
      snapshot = after;
      before.next().complete(after);
    }
  }
}
