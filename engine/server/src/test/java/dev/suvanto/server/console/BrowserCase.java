package dev.suvanto.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test a browser and its own servers, and fails it if a script of the console has. */
@Tag("integration")
abstract class BrowserCase {
  static final String ROWS = "main tbody tr";

  static Browser browser;

  @TempDir Path folder;
  private final Deque<Site> sites = new ArrayDeque<>();

  @BeforeAll
  static void startBrowser() throws IOException {
    browser = new Browser();
  }

  @AfterAll
  static void stopBrowser() {
    browser.close();
    Browser.eventually(
        () ->
            assertThat(ProcessHandle.current().descendants())
                .noneMatch(child -> child.info().command().orElse("").endsWith("chromedriver")));
  }

  @AfterEach
  void noScriptHasFailed() {
    try {
      browser.open("about:blank");
      assertThat(browser.errors()).isEmpty();
    } finally {
      sites.forEach(Site::close);
    }
  }

  Site site(String settings) {
    sites.push(new Site(folder.resolve("node" + sites.size()), settings));
    return sites.element();
  }

  /** Leaves a picture of the page for a person to look at. */
  static void keep(String name) throws IOException {
    browser.screenshot(Path.of("target", "screenshots", name + ".png"));
  }
}
