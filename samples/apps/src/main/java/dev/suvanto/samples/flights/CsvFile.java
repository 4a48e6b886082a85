package dev.suvanto.samples.flights;

import static java.util.Objects.requireNonNull;

import dev.suvanto.server.input.BadInputException;
import dev.suvanto.server.input.Format;
import dev.suvanto.server.input.Layout;
import dev.suvanto.server.input.Row;
import dev.suvanto.server.input.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One of the sample's files, read as {@code suvanto produce} would read it. */
final class CsvFile {
  /** A file cannot be used. The message names it and says why. */
  static final class Unusable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unusable(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private final Path name;
  private final Path content;
  private final @Nullable Integer headerLine;
  private final String headerOption;
  private final Set<String> notes = new HashSet<>();
  private final PrintStream err;

  /** Takes a copy in a directory, since a pipe can be read only once and a file can change. */
  CsvFile(
      Path name,
      @Nullable Integer headerLine,
      String headerOption,
      Path directory,
      PrintStream err) {
    this.name = name;
    this.headerLine = headerLine;
    this.headerOption = headerOption;
    this.err = err;
    try (InputStream in = Files.newInputStream(name)) {
      content = Files.createTempDirectory(directory, "input").resolve("copy");
      Files.copy(in, content);
    } catch (NoSuchFileException e) {
      throw new Unusable(name + " does not exist.", e);
    } catch (IOException e) {
      throw new Unusable(name + " cannot be read: " + e, e);
    }
  }

  /** Shows each row to an action, which may refuse it, and then runs a last check. */
  void read(String keyField, @Nullable String timeField, Consumer<Row> action, Runnable atEnd) {
    var layout = new Layout(Format.CSV, keyField, timeField, null, headerLine);
    try (InputStream in = Files.newInputStream(content)) {
      Rows rows = Rows.open(in, layout, this::note);
      for (Row row = rows.next(); row != null; row = rows.next()) {
        action.accept(row);
      }
      atEnd.run();
    } catch (BadInputException e) {
      throw new Unusable(name + ", " + inOurWords(requireNonNull(e.getMessage())), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void note(String note) {
    if (notes.add(note)) {
      err.println(name + ": " + inOurWords(note));
    }
  }

  /** The reader names the options of {@code produce}. */
  private String inOurWords(String message) {
    return message
        .replace("--header-line", headerOption)
        .replace("--key", "the airport")
        .replaceAll("--time(?!-)", "the day");
  }
}
