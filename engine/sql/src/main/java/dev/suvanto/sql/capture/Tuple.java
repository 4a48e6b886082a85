package dev.suvanto.sql.capture;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A row's cells in PostgreSQL's text form. A cell is a text, NULL, or left out. */
final class Tuple {
  private final @Nullable String[] texts;
  private final BitSet leftOut = new BitSet(0);

  /** Starts with every cell NULL. */
  Tuple(int columns) {
    texts = new String[columns];
  }

  void set(int column, String text) {
    texts[column] = text;
    leftOut.clear(column);
  }

  void leaveOut(int column) {
    leftOut.set(column);
  }

  boolean has(int column) {
    return !leftOut.get(column);
  }

  @Nullable String text(int column) {
    return texts[column];
  }
}
