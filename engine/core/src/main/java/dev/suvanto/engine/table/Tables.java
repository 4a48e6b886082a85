package dev.suvanto.engine.table;

import dev.suvanto.Table;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import dev.suvanto.engine.TopicBinding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The tables of one engine, one for each topic however many handles it has. They serve until the
 * engine has stopped, so a handler can still read them while it drains. Thread-safe.
 */
public final class Tables {
  private final EngineContext context;
  private final TableSettings settings;
  private final Map<UUID, SharedTable> byTopic = new LinkedHashMap<>();
  private boolean stopped;

  public Tables(EngineContext context) {
    this.context = context;
    settings = TableSettings.of(context.config());
  }

  public <K, V> Table<K, V> open(TopicBinding<K, V> binding) {
    var link = new TableLink(binding.spec().name(), settings);
    var handle = new TableHandle<>(context, binding, settings, link);
    // Through a user's stage, since that fails if the engine stops before the topic is found.
    context
        .toUser(binding.resolved())
        .whenComplete(
            (topic, failure) -> {
              if (failure == null) {
                link.attach(retain(topic));
              } else {
                link.close(Failures.translate(failure));
              }
            });
    return handle;
  }

  /** Ends every table, once the engine's stage has stopped. */
  public void stop() {
    List<SharedTable> all;
    synchronized (this) {
      stopped = true;
      all = List.copyOf(byTopic.values());
      byTopic.clear();
    }
    all.forEach(table -> table.end(Failures.closed()));
  }

  private synchronized SharedTable retain(TopicInfo topic) {
    byTopic.values().removeIf(SharedTable::hasEnded);
    var table = byTopic.get(topic.id());
    if (table != null && table.retain()) {
      return table;
    }
    var node = context.node();
    table =
        new SharedTable(
            new TopicSource(topic, node.stage(), node.catalog(), node.partitions(), settings));
    table.retain();
    if (stopped) {
      table.end(Failures.closed());
    } else {
      byTopic.put(topic.id(), table);
    }
    return table;
  }
}
