package dev.suvanto.engine.consumer;

import static java.util.Objects.requireNonNull;

import dev.suvanto.CommitMode;
import dev.suvanto.Committable;
import dev.suvanto.Entry;
import dev.suvanto.Group;
import dev.suvanto.Subscription;
import dev.suvanto.TopicSpec;
import dev.suvanto.Transform;
import dev.suvanto.engine.TopicBinding;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.pekko.stream.FlowShape;
import org.apache.pekko.stream.Graph;
import org.apache.pekko.stream.javadsl.RunnableGraph;
import org.apache.pekko.stream.javadsl.Source;
import org.jspecify.annotations.Nullable;

/** Starts members of one group. */
final class GroupReading<K, V> extends PlannedReading<K, V, Group<K, V>> implements Group<K, V> {
  GroupReading(Consumers consumers, Plan<K, V> plan) {
    super(consumers, plan);
  }

  @Override
  Group<K, V> with(Consumer<Plan<K, V>> change) {
    return new GroupReading<>(consumers, plan.with(change));
  }

  @Override
  public String name() {
    return requireNonNull(plan.group);
  }

  @Override
  public Group<K, V> and(TopicSpec<? extends K, ? extends V> topic) {
    check(plan.topic(topic.name()).isEmpty(), "The group already reads '" + topic.name() + "'");
    @SuppressWarnings("unchecked") // The codecs only ever decode here, and so only give out values.
    var binding = (TopicBinding<K, V>) consumers.engine().bind(topic);
    var topics = Stream.concat(plan.topics.stream(), Stream.of(binding)).toList();
    return with(copy -> copy.topics = topics);
  }

  @Override
  public Group<K, V> member(String name) {
    return with(copy -> copy.member = requireNonNull(name));
  }

  @Override
  public Group<K, V> commit(CommitMode mode) {
    return with(copy -> copy.commitMode = requireNonNull(mode));
  }

  @Override
  public Group<K, V> deadline(Duration deadline) {
    check(deadline.toMillis() > 0, "A deadline must be at least 1 ms, but is " + deadline);
    return with(copy -> copy.deadline = deadline);
  }

  @Override
  public Source<Committable<Entry<K, V>>, Subscription> source() {
    return source((run, entry, receipts) -> new Committable<>(entry, receipts.issue(run)));
  }

  @Override
  public Subscription transform(Transform<? super Entry<K, V>> transform) {
    requireNonNull(transform);
    return transforming("transform").start(session -> new TransformTarget<>(session, transform));
  }

  @Override
  public <T extends @Nullable Object> RunnableGraph<Subscription> transformVia(
      Graph<FlowShape<Committable<Entry<K, V>>, Committable<T>>, ?> flow,
      Transform<? super T> transform) {
    return transforming("transformVia")
        .source()
        .via(flow)
        .toMat(
            TransformSink.<T>create(consumers.engine(), requireNonNull(transform)),
            (member, ended) -> {
              var target = ((RunningSubscription<?, ?>) member).session.target;
              // Pekko's stage would go on in the common pool, which the host may keep busy.
              ended.whenCompleteAsync(
                  (done, failure) -> target.streamEnded(failure), Runnable::run);
              return member;
            });
  }

  private GroupReading<K, V> transforming(String way) {
    refuseParallelism(way);
    check(
        plan.commitMode == CommitMode.AFTER,
        way + " commits in its transactions, and cannot also commit " + plan.commitMode);
    return new GroupReading<>(consumers, plan.with(copy -> copy.transforms = true));
  }
}
