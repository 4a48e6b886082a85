package dev.suvanto.sql.sink;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.RefusedException;
import dev.suvanto.Subscription;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.consumer.Destination;
import dev.suvanto.sql.connection.Pool;
import dev.suvanto.sql.connection.SqlFailures;
import dev.suvanto.sql.connector.Identity;
import dev.suvanto.sql.connector.Life;
import dev.suvanto.sql.connector.Registry;
import dev.suvanto.sql.connector.SqlSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A sink from one connecting to its next failure. Each life starts from the offsets that the
 * database holds, so an unknown commit, a failover to a host that lags and a restored backup all
 * come out right in the same way.
 */
final class SinkLife implements Life, Destination<byte[], byte[]> {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(50);

  private final Engine engine;
  private final SinkPlan plan;
  private final Identity identity;
  private final Pool pool;
  private final Offsets offsets;
  private final Layouts layouts;
  private final RecordFields fields;
  private final LongAdder records;
  private final Duration checkInterval;
  private final Map<TopicPartition, PartitionWriter> writers = new ConcurrentHashMap<>();
  private final Subscription subscription;
  private final CompletionStage<?> done;
  private volatile @Nullable RefusedException overtaken;
  private volatile Cancellable nextCheck = Cancellable.NOTHING;
  private volatile boolean ended;

  private SinkLife(Engine engine, SinkPlan plan, Identity identity, Pool pool, LongAdder records)
      throws SQLException {
    this.engine = engine;
    this.plan = plan;
    this.identity = identity;
    this.pool = pool;
    this.records = records;
    var table = pool.transact(connection -> TableName.resolve(connection, plan.table));
    offsets = new Offsets(table);
    layouts = new Layouts(plan, pool, table, offsets);
    offsets.createIfMissing(pool);
    fields = new RecordFields(plan, engine.context().shapes());
    checkInterval = SqlSettings.of(engine.context().config()).checkInterval();
    var group =
        engine
            .topic(TopicSpec.of(plan.topic.name(), Codec.bytes(), Codec.bytes()))
            .group(identity.group())
            .member("sink")
            .onError(plan.onError);
    group = plan.skipsDeleted ? group.skipDeleted() : group;
    subscription = subscribe(plan.once ? group.stopAtEnd() : group, plan.connections);
    done = subscription.done().whenComplete((nothing, failure) -> close());
    scheduleCheck();
  }

  static Life begin(Engine engine, SinkPlan plan, Identity identity, LongAdder records)
      throws SQLException {
    if (engine.context().node().catalog().state().topic(plan.topic.name()).isEmpty()) {
      boolean awaited = plan.createsTopic || !plan.once;
      throw new RefusedException(
          awaited ? RefusedException.Reason.UNAVAILABLE : RefusedException.Reason.NOT_FOUND,
          "Topic '" + plan.topic.name() + "' does not exist.");
    }
    var pool = new Pool(plan.database, identity.name(), plan.connections);
    try {
      return new SinkLife(engine, plan, identity, pool, records);
    } catch (SQLException | RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  @Override
  public Outlet<byte[], byte[]> claim(PartitionId partition) {
    var topic = engine.context().node().catalog().state().topic(partition.topicId());
    if (plan.upserts() && topic.filter(TopicInfo::keysMoved).isPresent()) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "Topic '%s' has been given more partitions, so a key's old value could be written over its new one. The sink has stopped. Copy the topic's latest values to a new topic, and upsert from that."
              .formatted(partition.topic()));
    }
    try {
      var claim = pool.transact(connection -> offsets.claim(connection, partition));
      var writer = new PartitionWriter(plan, pool, fields, layouts, claim, records);
      writers.put(new TopicPartition(partition.topic(), partition.index()), writer);
      return writer;
    } catch (SQLException e) {
      throw SqlFailures.explain(plan.database, e);
    }
  }

  @Override
  public CompletionStage<?> ready() {
    return subscription.ready();
  }

  @Override
  public CompletionStage<?> done() {
    return done.thenRun(
        () -> {
          var why = overtaken;
          if (why != null) {
            throw why;
          }
        });
  }

  @Override
  public CompletionStage<?> caughtUp() {
    return engine.admin().describeGroup(identity.group()).thenCompose(now -> reach(now, now));
  }

  @Override
  public void resume() {
    subscription.resume();
  }

  @Override
  public void stop() {
    subscription.drain();
  }

  private CompletionStage<Void> reach(GroupDescription goal, GroupDescription now) {
    if (ended || goal.partitions().stream().anyMatch(each -> each.endOffset().isEmpty())) {
      throw new RefusedException(RefusedException.Reason.UNAVAILABLE, "Ask again.");
    }
    var ends = new HashMap<Integer, Long>();
    goal.partitions().forEach(each -> ends.put(each.index(), each.endOffset().orElseThrow()));
    if (now.partitions().stream()
        .allMatch(
            each ->
                each.lag().orElse(1) == 0
                    || each.committedOffset().orElse(0) >= ends.getOrDefault(each.index(), 0L))) {
      return completedFuture(null);
    }
    var waited = new CompletableFuture<Void>();
    engine.context().stage().clock().schedule(LOOK_AGAIN, () -> waited.complete(null));
    return waited
        .thenCompose(nothing -> engine.admin().describeGroup(identity.group()))
        .thenCompose(later -> reach(goal, later));
  }

  private void scheduleCheck() {
    var stage = engine.context().stage();
    if (!ended) {
      nextCheck =
          stage
              .clock()
              .schedule(checkInterval, () -> stage.executor(Lane.HANDLER).execute(this::check));
    }
  }

  private void check() {
    overtaken = Registry.of(engine).usurpation(identity).or(this::lostClaim).orElse(null);
    if (overtaken == null) {
      scheduleCheck();
    } else {
      stop();
    }
  }

  /** With nothing to write, it would not notice that its database has gone back in time. */
  private Optional<RefusedException> lostClaim() {
    try {
      var claims = new HashMap<TopicPartition, Offsets.Claim>();
      writers.keySet().retainAll(subscription.assignment());
      writers.forEach((partition, writer) -> claims.put(partition, writer.claim()));
      var broken = pool.transact(connection -> offsets.broken(connection, claims.values()));
      claims.keySet().retainAll(subscription.assignment());
      broken.retainAll(claims.values());
      return broken.stream().findAny().map(Offsets.Claim::fenced);
    } catch (SQLException e) {
      return ended ? Optional.empty() : Optional.of(SqlFailures.explain(plan.database, e));
    }
  }

  private void close() {
    ended = true;
    nextCheck.cancel();
    pool.close();
  }
}
