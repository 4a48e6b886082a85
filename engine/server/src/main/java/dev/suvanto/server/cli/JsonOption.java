package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.codec.Codec;
import java.util.List;
import picocli.CommandLine.Option;

/** The choice between output for people and for programs. */
final class JsonOption {
  @Option(names = "--json", description = "Prints JSON, one object on each line.")
  boolean wanted;

  /**
   * Prints records of the administration API, with their components as fields, or else a report.
   */
  void print(Console console, List<?> values, Runnable report) {
    if (!wanted) {
      report.run();
      return;
    }
    Codec<Object> json = Codec.json(Object.class);
    values.forEach(value -> console.results().line(new String(json.encode(value), UTF_8)));
  }
}
