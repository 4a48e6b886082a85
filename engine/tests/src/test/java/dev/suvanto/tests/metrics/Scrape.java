package dev.suvanto.tests.metrics;

import dev.suvanto.server.http.HttpApi;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** An answer of {@code /metrics}. */
record Scrape(String text) {
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]|\\\\.)*)\"");

  static Scrape of(HttpApi api) throws IOException {
    try (var in = api.url().resolve("/metrics").toURL().openStream()) {
      return new Scrape(new String(in.readAllBytes(), StandardCharsets.UTF_8));
    }
  }

  Set<String> names() {
    return new TreeSet<>(Query.all("(?m)^(\\w+)", text));
  }

  /** Each label of a metric, with the values that it has. */
  Map<String, Set<String>> labelsOf(String name) {
    var labels = new TreeMap<String, Set<String>>();
    for (var series : Query.all("(?m)^" + name + "\\{(.*)}", text)) {
      LABEL
          .matcher(series)
          .results()
          .forEach(
              at -> labels.computeIfAbsent(at.group(1), k -> new TreeSet<>()).add(at.group(2)));
    }
    return labels;
  }
}
