package dev.suvanto.mirror.copy;

import java.util.List;
import java.util.function.Predicate;

/**
 * A choice of topics or groups. A {@code *} stands for any characters, and a leading {@code !}
 * leaves out what the rest matches.
 */
record Names(List<String> patterns, Predicate<String> onlyByName) {
  boolean includes(String name) {
    return patterns.stream()
            .noneMatch(each -> each.startsWith("!") && fits(each.substring(1), name))
        && (patterns.contains(name)
            || (!onlyByName.test(name) && patterns.stream().anyMatch(each -> fits(each, name))));
  }

  /** Those that stand for exactly one name. */
  List<String> literals() {
    return patterns.stream()
        .filter(each -> !each.contains("*") && !each.startsWith("!") && includes(each))
        .toList();
  }

  private static boolean fits(String pattern, String name) {
    String[] parts = pattern.split("\\*", -1);
    if (parts.length == 1 || !name.startsWith(parts[0])) {
      return pattern.equals(name);
    }
    int at = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      at = name.indexOf(parts[i], at);
      if (at < 0) {
        return false;
      }
      at += parts[i].length();
    }
    String last = parts[parts.length - 1];
    return name.length() - last.length() >= at && name.endsWith(last);
  }
}
