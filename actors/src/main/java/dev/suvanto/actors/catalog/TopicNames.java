package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;

/** What a topic may be called. The rules are Kafka's, with one prefix kept for the engine. */
public final class TopicNames {
  static final int MAX_LENGTH = 249;

  private static final String INTERNAL_PREFIX = "__";

  private TopicNames() {}

  static boolean internal(String name) {
    return name.startsWith(INTERNAL_PREFIX);
  }

  /** Refuses a name that a user's topic cannot have. */
  public static void check(String name) {
    if (name.isEmpty()) {
      throw refused(name, "it is empty");
    }
    if (name.length() > MAX_LENGTH) {
      throw refused(name, "it has " + name.length() + " characters");
    }
    if (name.equals(".") || name.equals("..")) {
      throw refused(name, "'.' and '..' are reserved");
    }
    if (internal(name)) {
      throw refused(name, "names that start with '__' belong to the engine's own topics");
    }
    for (int i = 0; i < name.length(); i++) {
      if (!allowed(name.charAt(i))) {
        throw refused(
            name, "it contains " + Spelling.quote(Character.toString(name.codePointAt(i))));
      }
    }
  }

  private static boolean allowed(char c) {
    return (c < 128 && Character.isLetterOrDigit(c)) || c == '.' || c == '_' || c == '-';
  }

  private static Fault refused(String name, String cause) {
    return new Fault(
        Fault.Kind.INVALID,
        "The topic name %s cannot be used: %s. Use 1 to %s ASCII letters, digits, '.', '_' and '-'."
            .formatted(Spelling.quote(name), cause, MAX_LENGTH));
  }
}
