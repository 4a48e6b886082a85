package dev.suvanto.sql.sink;

import dev.suvanto.OnError;
import dev.suvanto.codec.Codec;
import dev.suvanto.sql.SqlSink;
import dev.suvanto.sql.connector.Options;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Makes a sink from its settings, which {@code docs/sql.md} lists. */
public final class SinkOptions {
  private static final Map<String, UnaryOperator<SqlSink>> KEY_FORMATS =
      Map.of(
          "text", sink -> sink,
          "bytes", sink -> sink.keys(Codec.bytes()),
          "int32", sink -> sink.keys(Codec.int32()),
          "int64", sink -> sink.keys(Codec.int64()),
          "uuid", sink -> sink.keys(Codec.uuid()));

  private static final Map<String, OnError> POLICIES =
      Map.of("stop", OnError.stopPartition(), "fail", OnError.fail(), "skip", OnError.skip());

  private SinkOptions() {}

  public static SqlSink read(Options options) {
    var sink = SqlSink.of(options.required("topic"), options.database());
    sink = options.text("table").map(sink::table).orElse(sink);
    sink = options.text("name").map(sink::named).orElse(sink);
    sink = options.text("null-text").map(sink::nullText).orElse(sink);
    sink = options.choice("key-format", KEY_FORMATS).orElse(UnaryOperator.identity()).apply(sink);
    sink = options.number("connections").map(sink::connections).orElse(sink);
    var keyColumns = options.texts("key-column");
    sink = keyColumns.isEmpty() ? sink : sink.upsertBy(keyColumns.toArray(String[]::new));
    sink = sink.keep(options.texts("keep-column").toArray(String[]::new));
    sink = options.flag("create-table") ? sink.createTable() : sink;
    sink = options.flag("add-columns") ? sink.addColumns() : sink;
    sink = options.flag("ignore-unknown-fields") ? sink.ignoreUnknownFields() : sink;
    sink = options.flag("skip-deleted") ? sink.skipDeleted() : sink;
    sink = options.flag("once") ? sink.once() : sink;
    var chosen = options.choice("on-error", POLICIES).orElse(OnError.stopPartition());
    var policy = options.text("dead-letter-topic").map(OnError::deadLetter).orElse(chosen);
    return sink.onError(policy.retries(options.number("retries").orElse(0)));
  }
}
