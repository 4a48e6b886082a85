package dev.suvanto.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;

/** Reads server-sent events only as they are asked for. */
final class EventReader implements AutoCloseable {
  /** A field that the event lacks is empty. */
  record Event(String name, String data, String id) {}

  private final BufferedReader lines;

  EventReader(HttpClient client, HttpRequest.Builder request) throws Exception {
    var answer = client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    assertThat(answer.headers().firstValue("Content-Type")).contains("text/event-stream");
    lines = new BufferedReader(new InputStreamReader(answer.body(), UTF_8));
  }

  /** Passes over heartbeats. */
  Event next() throws IOException {
    var fields = new HashMap<String, String>();
    while (true) {
      String line = lines.readLine();
      assertThat(line).as("the next line of the tail").isNotNull();
      if (line.isEmpty() && !fields.isEmpty()) {
        return new Event(
            fields.getOrDefault("event", ""),
            fields.getOrDefault("data", ""),
            fields.getOrDefault("id", ""));
      }
      if (!line.isEmpty() && !line.startsWith(":")) {
        String[] parts = line.split(": ", 2);
        assertThat(fields.put(parts[0], parts[1])).isNull();
      }
    }
  }

  /** Waits for the end, and tells whether only heartbeats came before it. */
  boolean ended() {
    return lines.lines().allMatch(line -> line.isEmpty() || line.equals(":"));
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
