package dev.suvanto.testkit.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * A history as JSON Lines: a version, then each {@link Event} with its record's name and fields.
 *
 * <pre>
 * {"history":1}
 * {"event":"Acknowledged","at":5000,"id":7,"partition":0,"offset":3}
 * </pre>
 */
final class Lines {
  private static final String VERSION = "{\"history\":1}";
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .registerSubtypes(kinds())
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .build();

  private Lines() {}

  static String of(Event event) {
    try {
      return JSON.writeValueAsString(event);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Consumer<Event> writingTo(Writer out) {
    put(out, VERSION);
    return event -> put(out, of(event));
  }

  static void read(Path file, Consumer<Event> events) throws IOException {
    // Not Files.newBufferedReader, which refuses a character that a kill has cut in two.
    try (var in =
        new BufferedReader(
            new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8))) {
      var line = in.readLine();
      if (line != null && !line.equals(VERSION)) {
        throw new IOException(file + " is no history: its first line is not " + VERSION + ".");
      }
      line = in.readLine();
      for (long number = 2; line != null; number++) {
        var next = in.readLine();
        try {
          events.accept(JSON.readValue(line, Event.class));
        } catch (JsonProcessingException e) {
          if (next != null || line.endsWith("}")) {
            throw new IOException(
                "Line " + number + " of " + file + " is no event: " + e.getOriginalMessage(), e);
          }
        }
        line = next;
      }
    }
  }

  private static void put(Writer out, String line) {
    try {
      out.write(line + "\n");
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Class<?>> kinds() {
    var kinds = new ArrayList<Class<?>>(Arrays.asList(Event.class.getDeclaredClasses()));
    kinds.removeIf(Class::isInterface);
    return kinds;
  }
}
