package dev.suvanto.server.cli;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Which engine a command works on. Commands reach one in no other way. */
final class Where {
  /** On Ctrl-C the command itself closes the engine, once it has finished with it. */
  private static final String SETTINGS =
      """
      pekko.coordinated-shutdown.run-by-jvm-shutdown-hook = off
      pekko.stdout-loglevel = off
      """;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "The data directory, which no running engine may hold.")
  Path directory;

  /** Creates the directory if it is missing. */
  Suvanto openOrCreate() {
    return Suvanto.open(directory, ConfigFactory.parseString(SETTINGS));
  }

  Suvanto open() {
    existingDirectory();
    return openOrCreate();
  }

  /** Opens an engine that has the topic, since using a topic would create it. */
  Suvanto openTopic(Console console, String topic) {
    if (isMissing()) {
      throw missingTopic(
          "There is no data in " + directory + ", so no topic '" + topic + "'.", topic);
    }
    Suvanto engine = openOrCreate();
    try {
      if (console.await(engine.admin().listTopics()).stream()
          .noneMatch(summary -> summary.name().equals(topic))) {
        throw missingTopic("Topic '" + topic + "' does not exist.", topic);
      }
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  Path existingDirectory() {
    if (isMissing()) {
      throw new CommandFailure(
          "There is no data in %s. Check --data; 'suvanto topic create' starts a new directory."
              .formatted(directory));
    }
    return directory;
  }

  private CommandFailure missingTopic(String cause, String topic) {
    return new CommandFailure(
        "%s To create it, run: suvanto topic create %s --data %s"
            .formatted(cause, shellWord(topic), shellWord(directory.toString())));
  }

  private boolean isMissing() {
    if (!Files.isDirectory(directory)) {
      return true;
    }
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.findAny().isEmpty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String shellWord(String text) {
    return text.matches("[-\\w./]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
