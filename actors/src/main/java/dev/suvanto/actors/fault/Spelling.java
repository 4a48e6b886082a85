package dev.suvanto.actors.fault;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Shows users their own words in an error, and guesses what they meant. */
public final class Spelling {
  private static final int MAX_SHOWN = 260;

  private Spelling() {}

  public static String quote(String text) {
    return "'" + (text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text) + "'";
  }

  /**
   * The known word that is fewest edits away, unless over half of the word would have to change.
   */
  public static Optional<String> nearest(String word, Collection<String> known) {
    if (word.length() > MAX_SHOWN) {
      return Optional.empty();
    }
    var lower = word.toLowerCase(Locale.ROOT);
    Optional<String> nearest = Optional.empty();
    int least = word.length() / 2 + 1;
    for (var candidate : known) {
      int edits = edits(lower, candidate);
      if (edits < least) {
        least = edits;
        nearest = Optional.of(candidate);
      }
    }
    return nearest;
  }

  private static int edits(String from, String to) {
    var row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
