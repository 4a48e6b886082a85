package dev.suvanto.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium from the PATH. It can reach loopback and nothing else. */
final class Browser implements AutoCloseable {
  /** A name that the browser takes for loopback, as if its owner had pointed it there. */
  static final String OTHER_NAME = "elsewhere.test";

  private final ChromeDriverService service;
  private final RemoteWebDriver driver;

  Browser() throws IOException {
    var options = new ChromeOptions().setBinary(onPath("chromium"));
    options.addArguments(
        "--headless",
        "--window-size=1440,1040",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-proxy-server",
        "--host-resolver-rules=MAP "
            + OTHER_NAME
            + " 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // Chromium does not start as root without it.
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    service =
        new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build();
    service.start();
    try {
      driver = new RemoteWebDriver(service.getUrl(), options, /* enableTracing= */ false);
    } catch (RuntimeException e) {
      service.stop();
      throw e;
    }
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    program + " is not on the PATH. Install chromium and chromium-driver."));
  }

  void open(String url) {
    driver.get(url);
  }

  /** Waits until the text of the matching elements has these parts, in this order. */
  void sees(String selector, String... parts) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).containsSubsequence(parts));
  }

  /** The text of each matching element, with any run of white space as one space. */
  List<String> texts(String selector) {
    var texts =
        (List<?>)
            run(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)",
                selector);
    return texts.stream().map(text -> String.valueOf(text).replaceAll("\\s+", " ").trim()).toList();
  }

  /** Clicks the link or button of the page that has this text, once there is one. */
  void click(String text) {
    var match = By.xpath("//main//*[self::a or self::button][normalize-space()='" + text + "']");
    eventually(() -> driver.findElement(match).click());
  }

  /** Replaces what a field of the page holds, or picks a choice. */
  void fill(String selector, CharSequence... keys) {
    eventually(
        () -> {
          var field = driver.findElement(By.cssSelector(selector));
          if (field.getTagName().equals("input")) {
            field.sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.BACK_SPACE);
          }
          field.sendKeys(keys);
        });
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void pressWithControl(String key) {
    new Actions(driver).keyDown(Keys.CONTROL).sendKeys(key).keyUp(Keys.CONTROL).perform();
  }

  /** Runs a script in the page, and waits for it if it gives a promise. */
  Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** What scripts have thrown and the page's policy has stopped, since the last call. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .filter(message -> !message.matches(".*/v1/.* - Failed to load resource.*"))
        .toList();
  }

  void screenshot(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(40))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(assertion);
  }

  @Override
  public void close() {
    try (service) {
      try {
        driver.quit();
      } finally {
        service.stop(); // Closing alone leaves its process running.
      }
    }
  }
}
