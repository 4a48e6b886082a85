package dev.suvanto.server.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads a whole input into lines of the form {@code key value}. */
final class Inputs {
  private Inputs() {}

  static Layout layout(Format format, String key) {
    return new Layout(format, key, null, null, null);
  }

  static List<String> read(String text, Layout layout) {
    return read(new ByteArrayInputStream(text.getBytes(UTF_8)), layout, new ArrayList<>());
  }

  static List<String> read(InputStream in, Layout layout, List<String> notes) {
    var all = new ArrayList<String>();
    Rows rows = Rows.open(in, layout, notes::add);
    for (Row row = rows.next(); row != null; row = rows.next()) {
      all.add((row.key() == null ? "" : row.key() + " ") + new String(row.value(), UTF_8));
    }
    return all;
  }
}
