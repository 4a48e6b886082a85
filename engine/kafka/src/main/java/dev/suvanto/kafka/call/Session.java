package dev.suvanto.kafka.call;

import dev.suvanto.access.Caller;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** One client's connection, for as long as it lasts. */
public final class Session {
  /** One mechanism's side of SASL. It answers each token, and at last calls {@link #identify}. */
  public interface Dialogue {
    CompletionStage<byte[]> answer(byte[] token);
  }

  private final InetSocketAddress client;
  private final ScheduledExecutorService thread;
  private volatile Optional<Caller> caller = Optional.empty();
  private @Nullable Dialogue dialogue;
  private boolean bare;

  public Session(InetSocketAddress client, ScheduledExecutorService thread) {
    this.client = client;
    this.thread = thread;
  }

  /** Empty until the client has shown who it is. */
  public Optional<Caller> caller() {
    return caller;
  }

  public void identify(Caller known) {
    caller = Optional.of(known);
  }

  /**
   * Begins SASL, which sets aside whoever a certificate named. Says false if it has begun before.
   *
   * @param bareTokens whether tokens travel outside of requests, as after version 0 of the
   *     handshake
   */
  public boolean begin(Dialogue chosen, boolean bareTokens) {
    if (dialogue != null) {
      return false;
    }
    caller = Optional.empty();
    dialogue = chosen;
    bare = bareTokens;
    return true;
  }

  /** The one that is under way. */
  public Optional<Dialogue> dialogue() {
    return caller.isEmpty() ? Optional.ofNullable(dialogue) : Optional.empty();
  }

  public boolean expectsBareToken() {
    return bare && caller.isEmpty();
  }

  public InetSocketAddress client() {
    return client;
  }

  /**
   * The connection's one thread. Its timers run on real time, as the client's do, whatever the
   * engine's clock. Once the listener has closed it drops what it is given.
   */
  public ScheduledExecutorService thread() {
    return thread;
  }
}
