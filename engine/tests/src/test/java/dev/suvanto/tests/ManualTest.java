package dev.suvanto.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual's links alive, and its quotations equal to code that the build compiles. */
class ManualTest {
  private static final Path ROOT = Path.of("../..");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");
  private static final Pattern QUOTE =
      Pattern.compile("<!-- from (\\S+) -->\\s*```java\\n(.*?)```", Pattern.DOTALL);

  static List<Path> pages() throws IOException {
    try (var docs = Files.list(ROOT.resolve("docs"))) {
      var pages = docs.filter(file -> file.toString().endsWith(".md"));
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), pages).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhereAndQuotationsAreTrue(Path page) throws IOException {
    var text = Files.readString(page);
    for (var link : LINK.matcher(text).results().toList()) {
      assertThat(page.resolveSibling(link.group(1))).exists();
    }
    for (var quote : QUOTE.matcher(text).results().toList()) {
      var source = bare(sourceUnder(ROOT.resolve(quote.group(1))));
      for (var passage : quote.group(2).split("\n\n", -1)) {
        assertThat(source.contains(bare(passage)))
            .as("%s holds%n%s", quote.group(1), passage)
            .isTrue();
      }
    }
  }

  @Test
  void theReadmeQuotesTheDemo() throws IOException {
    var quotes = QUOTE.matcher(Files.readString(ROOT.resolve("README.md"))).results();
    assertThat(quotes.map(quote -> quote.group(1))).anyMatch(source -> source.endsWith("/demo"));
  }

  private static String sourceUnder(Path path) throws IOException {
    var source = new StringBuilder();
    try (var files = Files.walk(path)) {
      for (var file : files.filter(Files::isRegularFile).toList()) {
        source.append(Files.readString(file));
      }
    }
    return source.toString();
  }

  private static String bare(String code) {
    return code.replaceAll("//.*", "").replaceAll("\\s+", "");
  }
}
