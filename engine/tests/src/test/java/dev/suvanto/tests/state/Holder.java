package dev.suvanto.tests.state;

import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.engine.Engine;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.local.NodeState;
import dev.suvanto.streams.state.local.TaskState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Holds one partition of a store as a task does, but commits when a test says so. */
final class Holder<S> {
  static final String PIPELINE = "shop";

  interface Waiter {
    <T> T await(CompletionStage<T> stage);
  }

  final TaskState state;

  private final Waiter waiter;
  private final StoreSpec<S> spec;
  private final int partition;
  private final Catalog catalog;
  private final Topic<byte[], byte[]> changelog;

  Holder(
      Suvanto engine,
      Waiter waiter,
      StoreSpec<S> spec,
      TopicSpec<byte[], byte[]> topic,
      int partition) {
    this.waiter = waiter;
    this.spec = spec;
    this.partition = partition;
    catalog = ((Engine) engine).context().node().catalog();
    changelog = engine.topic(topic);
    waiter.await(changelog.ready());
    state = NodeState.of(((Engine) engine).context(), PIPELINE).task(partition, List.of(spec));
  }

  Holder<S> restored() {
    waiter.await(state.restore());
    return this;
  }

  S store() {
    return state.store(spec);
  }

  void commit() {
    var sent = new ArrayList<CompletionStage<Position>>();
    state.flush(
        (topic, key, value, timestampMs) ->
            sent.add(
                changelog.send(
                    Outgoing.of(key, value)
                        .at(Instant.ofEpochMilli(timestampMs))
                        .toPartition(partition))));
    state.committed(
        topic -> {
          long last = waiter.await(sent.get(sent.size() - 1)).offset();
          var id = catalog.state().existingTopic(topic).partition(partition);
          return new LogPosition(
              last + 1, catalog.state().partition(id).orElseThrow().leaderEpoch());
        });
  }

  void close() {
    waiter.await(state.close());
  }
}
