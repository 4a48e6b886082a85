package dev.suvanto.server.console;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.RefusedException;
import dev.suvanto.server.api.Content;
import dev.suvanto.server.api.ContentCall;
import dev.suvanto.server.api.Need;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Serves the console's files from the jar. They hold no data, so they need neither a login nor an
 * engine, and the console can say that one is missing.
 */
public final class ConsoleCalls {
  /** Names nothing outside this package, and none of its classes. */
  private static final Pattern FILE = Pattern.compile("[a-z]+\\.(js|css|svg|html)");

  private static final Map<String, String> TYPES =
      Map.of(
          "js", "text/javascript; charset=UTF-8",
          "css", "text/css; charset=UTF-8",
          "svg", "image/svg+xml",
          "html", "text/html; charset=UTF-8");

  /**
   * Only these files run, and they reach only this server. With no policy for trusted types, the
   * browser refuses every call that would parse a string as markup or as code.
   */
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Referrer-Policy",
          "no-referrer");

  public static final List<ContentCall> ALL =
      List.of(
          ContentCall.get(
              "/",
              "Opens the web console.",
              "text/html",
              Need.noLogin(),
              (engine, caller, none) -> completedStage(file("index.html"))),
          ContentCall.get(
              "/console/{file}",
              "Gives a script, a style sheet or a picture of the web console.",
              "*/*",
              Need.noLogin(),
              (engine, caller, name) -> completedStage(file(name))));

  private ConsoleCalls() {}

  private static Content file(String name) {
    var parts = FILE.matcher(name);
    try (var in = parts.matches() ? ConsoleCalls.class.getResourceAsStream(name) : null) {
      if (in == null) {
        throw new RefusedException(
            RefusedException.Reason.NOT_FOUND, "The console has no such file.");
      }
      String type = requireNonNull(TYPES.get(parts.group(1)));
      return new Content(200, type, in.readAllBytes(), HEADERS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
