package dev.suvanto.kafka.call;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One call from a client. What a handler asks of it must be asked before the reply is complete. */
public final class Request<Q> {
  private final Q body;
  private final short version;
  private final String clientId;
  private final Session session;
  private final CompletableFuture<Void> abandoned = new CompletableFuture<>();
  private @Nullable Rights rights;
  private volatile boolean silent;
  private volatile boolean last;

  public Request(Q body, short version, String clientId, Session session) {
    this.body = body;
    this.version = version;
    this.clientId = clientId;
    this.session = session;
  }

  public Q body() {
    return body;
  }

  public short version() {
    return version;
  }

  /** Empty if the client gave none. */
  public String clientId() {
    return clientId;
  }

  public Session session() {
    return session;
  }

  void grant(Rights granted) {
    rights = granted;
  }

  /** A call that is open to all has none, and so can reach no topic. */
  public Rights rights() {
    return Objects.requireNonNull(rights, "The call's row is open to all");
  }

  /** Completes, on the connection's thread, if the connection ends before the reply is sent. */
  public CompletionStage<Void> abandoned() {
    return abandoned;
  }

  public void abandon() {
    abandoned.complete(null);
  }

  /** The client expects no reply, so none is sent. */
  public void silence() {
    silent = true;
  }

  public boolean isSilent() {
    return silent;
  }

  /** Closes the connection after this request. */
  public void hangUp() {
    last = true;
  }

  public boolean isLast() {
    return last;
  }
}
