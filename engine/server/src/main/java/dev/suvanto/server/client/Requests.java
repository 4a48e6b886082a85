package dev.suvanto.server.client;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SuvantoException;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.CursorCalls;
import dev.suvanto.server.api.Json;
import dev.suvanto.server.api.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Makes calls to one server, and blocks meanwhile. Thread-safe. It uses {@link HttpURLConnection},
 * which starts far sooner than the JDK's newer client.
 */
record Requests(Server server) {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(10);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
  private static final int ATTEMPTS = 6;

  /** Fails with {@link OutcomeUnknownException} if the request left but no answer came. */
  <Q, A> A once(Call<Q, A> call, String subject, Q body) {
    byte[] json = call.method().equals("GET") ? null : Json.write(body);
    HttpURLConnection connection = connect(call, subject, json);
    try {
      if (json != null) {
        try (OutputStream out = connection.getOutputStream()) {
          out.write(json);
        }
      }
      return answer(connection, call.answer());
    } catch (IOException e) {
      connection.disconnect();
      throw new OutcomeUnknownException(
          "The server at %s did not answer (%s), so what it did is unknown."
              .formatted(server, e.getMessage()),
          e);
    }
  }

  /**
   * For a call that is safe to repeat. Once an answer has been lost, a later refusal does not show
   * that nothing happened, so the failure stays an unknown outcome.
   */
  <Q, A> A persistently(Call<Q, A> call, String subject, Q body) {
    OutcomeUnknownException lost = null;
    for (int attempt = 1; ; attempt++) {
      try {
        return once(call, subject, body);
      } catch (SuvantoException e) {
        lost = lost == null && e instanceof OutcomeUnknownException unknown ? unknown : lost;
        boolean passing =
            e instanceof OutcomeUnknownException
                || (e instanceof RefusedException refused
                    && refused.reason() == Reason.UNAVAILABLE);
        if (!passing || attempt == ATTEMPTS) {
          throw lost == null ? e : lost;
        }
      }
      LockSupport.parkNanos(FIRST_PAUSE.toNanos() << (attempt - 1));
    }
  }

  private HttpURLConnection connect(Call<?, ?> call, String subject, byte @Nullable [] json) {
    try {
      var connection = server.open(call.pathFor(subject));
      connection.setRequestMethod(call.method());
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
      connection.setReadTimeout((int) ANSWER_TIMEOUT.toMillis());
      if (json != null) {
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        // In any other mode, the JDK would repeat a request on its own.
        connection.setFixedLengthStreamingMode(json.length);
      }
      connection.connect();
      return connection;
    } catch (SSLException e) {
      throw new RefusedException(
          Reason.INVALID,
          "TLS with the server at %s failed (%s). Check that it uses TLS, and give its authority as --tls-ca."
              .formatted(server, Problem.rootOf(e).getMessage()),
          e);
    } catch (IOException e) {
      throw new RefusedException(
          Reason.UNAVAILABLE,
          "Cannot reach a server at %s (%s). Check --server, and that 'suvanto server' runs with --http."
              .formatted(server, e.getMessage()),
          e);
    }
  }

  private <A> A answer(HttpURLConnection connection, Class<A> type) throws IOException {
    int status = connection.getResponseCode();
    if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
      // The JDK drops the body of this answer.
      throw server.turnedAway();
    }
    byte[] body = body(connection, status);
    String end = connection.getHeaderField(CursorCalls.END_HEADER);
    if (end != null && type == CursorCalls.Page.class) {
      return type.cast(new CursorCalls.Page(body, Boolean.parseBoolean(end)));
    }
    if ("application/json".equals(connection.getContentType())) {
      if (status == HttpURLConnection.HTTP_OK) {
        return Json.readAnswer(body, type);
      }
      Problem problem = Json.readAnswer(body, Problem.Answer.class).error();
      if (problem != null) {
        throw problem.toException();
      }
    }
    throw new SuvantoException(
        "The server at %s answered with status %d, and not in the words of Suvanto's API."
            .formatted(server, status));
  }

  private static byte[] body(HttpURLConnection connection, int status) throws IOException {
    if (status < 0) {
      throw new IOException("it does not speak HTTP");
    }
    try (InputStream in =
        status < HttpURLConnection.HTTP_BAD_REQUEST
            ? connection.getInputStream()
            : connection.getErrorStream()) {
      int length = connection.getContentLength();
      if (in == null || length < 0) {
        return in == null ? new byte[0] : in.readAllBytes();
      }
      byte[] body = new byte[length];
      if (in.readNBytes(body, 0, length) < length) {
        throw new IOException("its answer was cut short");
      }
      return body;
    }
  }
}
