package dev.suvanto.kafka.call;

import java.util.List;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * One row of the table of calls.
 *
 * @param body the generated class of the call's requests
 * @param oldest the first version that is served
 * @param newest the last one
 * @param needs all that a caller must be allowed; empty if anyone may call
 */
public record Call<Q extends ApiMessage>(
    ApiKeys key, Class<Q> body, int oldest, int newest, Handler<Q> handler, List<Need<Q>> needs) {

  public Call {
    needs = List.copyOf(needs);
    if (oldest < key.oldestVersion() || newest > key.latestVersion()) {
      throw new IllegalArgumentException(key + " has no versions " + oldest + " to " + newest);
    }
  }

  @SafeVarargs
  public static <Q extends ApiMessage> Call<Q> of(
      ApiKeys key, Class<Q> body, int oldest, int newest, Handler<Q> handler, Need<Q>... needs) {
    return new Call<>(key, body, oldest, newest, handler, List.of(needs));
  }

  public boolean serves(int version) {
    return version >= oldest && version <= newest;
  }
}
