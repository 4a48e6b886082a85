package dev.suvanto.tests;

import static java.util.Locale.ROOT;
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

/** Keeps the manual's links alive, and its Java equal to code that the build compiles. */
class ManualTest {
  private static final Path PROJECT = Path.of("../..");
  private static final Path README = PROJECT.resolve("README.md");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
  private static final Pattern JAVA =
      Pattern.compile("(?is)(?:<!-- from (\\S+) -->\\s*)?``` *java\\b(.*?)```");

  static List<Path> pages() throws IOException {
    try (var docs = Files.list(PROJECT.resolve("docs"))) {
      var pages = docs.filter(file -> file.toString().endsWith(".md")).sorted();
      return Stream.concat(Stream.of(README), pages).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToFilesAndHeadings(Path page) throws IOException {
    for (var link : LINK.matcher(prose(page)).results().toList()) {
      var target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).as("a link in %s", page).exists();
      if (link.group(2) != null) {
        assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
      }
    }
  }

  /** A blank line in a block may stand for code that is left out. */
  @ParameterizedTest
  @MethodSource("pages")
  void everyJavaBlockQuotesACompiledSource(Path page) throws IOException {
    for (var block : JAVA.matcher(Files.readString(page)).results().toList()) {
      var origin = block.group(1);
      assertThat(origin)
          .as("<!-- from PATH --> in %s before%s", page, block.group(2))
          .containsPattern("/src/(main|test)/java/");
      var source = bare(sourceUnder(PROJECT.resolve(origin)));
      for (var passage : block.group(2).split("\n\n", -1)) {
        assertThat(source.contains(bare(passage)))
            .as("%s holds what %s quotes:%n%s", origin, page, passage)
            .isTrue();
      }
    }
  }

  @Test
  void theReadmeQuotesTheDemo() throws IOException {
    var blocks = JAVA.matcher(Files.readString(README)).results();
    assertThat(blocks.map(block -> block.group(1))).anyMatch(source -> source.endsWith("/demo"));
  }

  @Test
  void theReadmeLeadsToEveryPage() throws IOException {
    var linked = LINK.matcher(prose(README)).results().map(link -> PROJECT.resolve(link.group(1)));
    assertThat(Stream.concat(Stream.of(README), linked)).containsAll(pages());
  }

  private static String prose(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?s)```.*?```", "");
  }

  /** The names that GitHub gives to a page's headings. */
  private static List<String> anchors(Path page) throws IOException {
    return HEADING
        .matcher(prose(page))
        .results()
        .map(heading -> heading.group(1).toLowerCase(ROOT).replaceAll("[^\\w -]", ""))
        .map(words -> words.replace(' ', '-'))
        .toList();
  }

  private static String sourceUnder(Path path) throws IOException {
    var source = new StringBuilder();
    try (var files = Files.walk(path)) {
      for (var file : files.filter(name -> name.toString().endsWith(".java")).toList()) {
        source.append(Files.readString(file));
      }
    }
    return source.toString();
  }

  private static String bare(String code) {
    return code.replaceAll("(?m)(^|\\s)//.*", "").replaceAll("\\s+", "");
  }
}
