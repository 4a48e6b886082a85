package dev.suvanto.sql.sink;

import dev.suvanto.OnError;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.connector.Identity;
import dev.suvanto.sql.connector.Supervisor;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options of a {@link SqlSink}. Only a copy that nobody else has seen yet is ever changed. */
public final class SinkPlan {
  final TopicSpec<?, ?> topic;
  final boolean createsTopic;
  final Database database;
  public Codec<?> keys;

  /** Whether keys that are read as bytes are meant as text, such as the Base64 of a capture. */
  public boolean keysAreText;

  public String table;

  /** Empty to append. */
  public List<String> keyColumns = List.of();

  public List<String> keptColumns = List.of();
  public boolean createsTable;
  public boolean addsColumns;
  public boolean ignoresUnknown;
  public @Nullable String nullText;
  public OnError onError = OnError.stopPartition();
  public boolean skipsDeleted;
  public int connections = 4;
  public Optional<String> name = Optional.empty();
  public boolean once;

  public SinkPlan(TopicSpec<?, ?> topic, boolean createsTopic, Database database) {
    this.topic = topic;
    this.createsTopic = createsTopic;
    this.database = database;
    keys = topic.keys();
    keysAreText = !createsTopic;
    table = topic.name();
  }

  public SinkPlan with(Consumer<SinkPlan> change) {
    var copy = new SinkPlan(topic, createsTopic, database);
    copy.keys = keys;
    copy.keysAreText = keysAreText;
    copy.table = table;
    copy.keyColumns = keyColumns;
    copy.keptColumns = keptColumns;
    copy.createsTable = createsTable;
    copy.addsColumns = addsColumns;
    copy.ignoresUnknown = ignoresUnknown;
    copy.nullText = nullText;
    copy.onError = onError;
    copy.skipsDeleted = skipsDeleted;
    copy.connections = connections;
    copy.name = name;
    copy.once = once;
    change.accept(copy);
    return copy;
  }

  public Identity identity() {
    return Identity.of(name, "sink", topic.name(), table, database);
  }

  public Connector launch(Suvanto engine) {
    var identity = identity();
    var context = ((Engine) engine).context();
    if (createsTopic) {
      var unused = context.bind(topic).resolved();
    }
    return Supervisor.start(
        engine,
        identity,
        database,
        once,
        records -> SinkLife.begin((Engine) engine, this, identity, records));
  }

  boolean upserts() {
    return !keyColumns.isEmpty();
  }
}
