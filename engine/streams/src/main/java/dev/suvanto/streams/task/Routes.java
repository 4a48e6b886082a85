package dev.suvanto.streams.task;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.codec.Shape;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The topics that a task comes upon as it runs. They outlast its rollbacks. */
final class Routes {
  private static final int MAX_REMEMBERED = 10_000;

  private record Key(String topic, List<Shape> keyShapes, List<Shape> valueShapes) {}

  private final EngineContext context;
  private final Map<Key, CompletableFuture<TopicInfo>> found = new LinkedHashMap<>(16, 0.75f, true);

  Routes(EngineContext context) {
    this.context = context;
  }

  /** Creates the topic if it is missing. */
  CompletableFuture<TopicInfo> find(TopicSpec<?, ?> spec) {
    var key = new Key(spec.name(), spec.keys().shapes(), spec.values().shapes());
    var topic = found.get(key);
    if (topic == null) {
      if (found.size() >= MAX_REMEMBERED) {
        found.remove(found.keySet().iterator().next());
      }
      topic = context.bind(spec).resolved().toCompletableFuture();
      found.put(key, topic);
    }
    return topic;
  }

  /** Whether it is the spec that is at fault, and so the record that chose it. */
  static boolean isRefusal(Throwable failure) {
    return Failures.translate(failure) instanceof RefusedException refused
        && (refused.reason() == Reason.INVALID || refused.reason() == Reason.CONFLICT);
  }

  void forget() {
    found.clear();
  }
}
