package dev.suvanto.kafka.call;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** One call from a client. What a handler asks of it must be asked before the reply is complete. */
public final class Request<Q> {
  private final Q body;
  private final short version;
  private final String clientId;
  private final Session session;
  private final CompletableFuture<Void> abandoned = new CompletableFuture<>();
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
