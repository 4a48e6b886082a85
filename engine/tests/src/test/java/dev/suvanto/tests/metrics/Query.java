package dev.suvanto.tests.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * An expression of PromQL, as far as its names go.
 *
 * @param legend text whose templates name labels of the result
 */
record Query(String expression, String legend) {
  private static final Pattern SELECTOR = Pattern.compile("((?:suvanto|jvm)_\\w+)(?:\\{(.*?)})?");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)[=!~]+\"(.*?)\"");

  /** Prometheus adds these. */
  private static final Set<String> OF_TARGET = Set.of("job", "instance");

  /** The first group of each match. */
  static List<String> all(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(at -> at.group(1)).toList();
  }

  void check(Scrape scrape) {
    var known = new HashSet<>(OF_TARGET);
    var selectors = SELECTOR.matcher(expression).results().toList();
    assertThat(selectors).as(expression).isNotEmpty();
    for (var selector : selectors) {
      String name = selector.group(1);
      assertThat(name).isIn(scrape.names());
      boolean rated = expression.substring(0, selector.start()).matches(".*(rate|increase)\\(");
      assertThat(rated)
          .as("whether %s is taken as a counter", name)
          .isEqualTo(name.endsWith("_total"));
      var labels = scrape.labelsOf(name);
      known.addAll(labels.keySet());
      for (var matcher : MATCHER.matcher(String.valueOf(selector.group(2))).results().toList()) {
        if (!OF_TARGET.contains(matcher.group(1))) {
          assertThat(labels).containsKey(matcher.group(1));
          for (String value : matcher.group(2).split("\\|", -1)) {
            assertThat(labels.get(matcher.group(1))).anyMatch(real -> real.matches(value));
          }
        }
      }
    }
    for (String grouping : all("by \\((.*?)\\)", expression)) {
      var kept = all("(\\w+)", grouping);
      assertThat(known).as(expression).containsAll(kept);
      known.retainAll(kept);
    }
    assertThat(all("\\{\\{ ?(?:\\$labels\\.)?(\\w+) ?}}", legend)).as(expression).isSubsetOf(known);
  }
}
