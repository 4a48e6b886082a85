package dev.suvanto.server.output;

import dev.suvanto.Entry;
import dev.suvanto.Header;
import org.jspecify.annotations.Nullable;

/** Writes entries and table rows as JSON Lines. For one thread at a time. */
public final class EntryLines {
  private final Results results;
  private final StringBuilder line = new StringBuilder();
  private long lastTimestampMs;
  private @Nullable String lastTimestamp;

  public EntryLines(Results results) {
    this.results = results;
  }

  public void write(Entry<byte[], Shown> entry) {
    if (lastTimestamp == null || entry.timestampMs() != lastTimestampMs) {
      lastTimestampMs = entry.timestampMs();
      lastTimestamp = entry.timestamp().toString();
    }
    line.append("{\"partition\":").append(entry.partition());
    line.append(",\"offset\":").append(entry.offset());
    line.append(",\"timestamp\":\"").append(lastTimestamp).append("\",");
    keyAndValue(entry.key(), entry.value());
    if (!entry.headers().isEmpty()) {
      String before = ",\"headers\":[{";
      for (Header header : entry.headers()) {
        line.append(before);
        field("name", Shown.quoted(header.name()));
        line.append(',');
        field("value", text(header.value()));
        before = "},{";
      }
      line.append("}]");
    }
    end();
  }

  public void write(byte[] key, Shown value) {
    line.append('{');
    keyAndValue(key, value);
    end();
  }

  private void keyAndValue(byte @Nullable [] key, @Nullable Shown value) {
    field("key", text(key));
    line.append(',');
    field("value", value);
  }

  private static @Nullable Shown text(byte @Nullable [] bytes) {
    return bytes == null ? null : Shown.asText(bytes);
  }

  private void field(String name, @Nullable Shown shown) {
    line.append('"').append(name).append("\":").append(shown == null ? "null" : shown.json());
    if (shown != null && shown.base64()) {
      line.append(",\"").append(name).append("Encoding\":\"base64\"");
    }
  }

  private void end() {
    String text = line.append('}').toString();
    line.setLength(0);
    results.line(text);
  }
}
