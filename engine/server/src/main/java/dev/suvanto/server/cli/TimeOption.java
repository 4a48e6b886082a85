package dev.suvanto.server.cli;

import dev.suvanto.Start;
import dev.suvanto.server.input.BadInputException;
import dev.suvanto.server.input.TimeFormat;
import dev.suvanto.server.input.Times;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The option that every command that reads a time shares. */
final class TimeOption {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--time-format",
      paramLabel = "FORM",
      description =
          "How to read a time whose spelling does not tell: dmy or mdy for 01/02/2024, seconds or"
              + " millis for a number. A time with no zone is in UTC.")
  @Nullable TimeFormat format;

  /** Reads the value of another option. */
  Instant parse(String option, String text) {
    try {
      return Times.parse(text, format);
    } catch (BadInputException e) {
      throw new ParameterException(command.commandLine(), option + ": " + e.getMessage());
    }
  }

  /** Reads a place in a log: oldest, newest, offset:N or a time. */
  Start place(String option, String text) {
    if (text.matches("offset:\\d{1,18}")) {
      return Start.offset(Long.parseLong(text.substring("offset:".length())));
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "oldest", "earliest" -> Start.oldest();
      case "newest", "latest" -> Start.newest();
      default -> Start.time(parse(option + " takes oldest, newest, offset:N or a time", text));
    };
  }
}
