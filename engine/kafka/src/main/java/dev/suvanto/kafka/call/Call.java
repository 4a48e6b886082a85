package dev.suvanto.kafka.call;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * One row of the table of calls.
 *
 * @param body the generated class of the call's requests
 * @param oldest the first version that is served
 * @param newest the last one
 * @param needs all that a caller must be allowed, in the order in which it is checked
 */
public record Call<Q extends ApiMessage>(
    ApiKeys key, Class<Q> body, int oldest, int newest, Handler<Q> handler, List<Need<Q>> needs) {

  public Call {
    needs = List.copyOf(needs);
    if (needs.isEmpty()) {
      throw new IllegalArgumentException(key + " does not say what its caller needs");
    }
    if (oldest < key.oldestVersion() || newest > key.latestVersion()) {
      throw new IllegalArgumentException(key + " has no versions " + oldest + " to " + newest);
    }
  }

  @SafeVarargs
  public static <Q extends ApiMessage> Call<Q> of(
      ApiKeys key, Class<Q> body, int oldest, int newest, Handler<Q> handler, Need<Q>... needs) {
    return new Call<>(key, body, oldest, newest, handler, List.of(needs));
  }

  /** Whether it is served before the client has shown who it is. */
  public boolean isOpen() {
    return needs.size() == 1 && needs.get(0) instanceof Need.Nothing;
  }

  /** Calls the handler, unless what the whole request needs is denied. */
  public CompletionStage<? extends ApiMessage> answer(Request<Q> request) {
    try {
      if (!isOpen()) {
        var caller = request.session().caller().orElseThrow();
        for (var need : needs) {
          if (need instanceof Need.Whole<Q> whole) {
            whole.check().accept(caller, request.body());
          }
        }
        request.grant(new Rights(caller, needs));
      }
      return handler.handle(request);
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  public boolean serves(int version) {
    return version >= oldest && version <= newest;
  }
}
