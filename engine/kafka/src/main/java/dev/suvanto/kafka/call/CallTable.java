package dev.suvanto.kafka.call;

import dev.suvanto.actors.stage.Clock;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiVersionsRequest;

/** Every call that is served. It answers ApiVersions itself, so nothing else is advertised. */
public final class CallTable {
  private final Map<ApiKeys, Call<?>> rows = new EnumMap<>(ApiKeys.class);

  private final RequestCounts counts;

  public CallTable(List<Call<?>> calls, Clock clock) {
    add(
        Call.of(
            ApiKeys.API_VERSIONS,
            ApiVersionsRequestData.class,
            0,
            4,
            this::apiVersions,
            Need.nothing()));
    calls.forEach(this::add);
    counts = new RequestCounts(rows.keySet(), clock);
  }

  public RequestCounts counts() {
    return counts;
  }

  private void add(Call<?> call) {
    if (rows.put(call.key(), call) != null) {
      throw new IllegalArgumentException(call.key() + " has two rows");
    }
  }

  Collection<Call<?>> rows() {
    return Collections.unmodifiableCollection(rows.values());
  }

  public Optional<Call<?>> find(short key) {
    return Optional.ofNullable(ApiKeys.hasId(key) ? rows.get(ApiKeys.forId(key)) : null);
  }

  /** For a client whose ApiVersions is newer than ours, to be sent as version 0. */
  public ApiVersionsResponseData tooNew() {
    return versions().setErrorCode(Errors.UNSUPPORTED_VERSION.code());
  }

  private CompletionStage<ApiVersionsResponseData> apiVersions(
      Request<ApiVersionsRequestData> request) {
    return CompletableFuture.completedFuture(
        new ApiVersionsRequest(request.body(), request.version()).isValid()
            ? versions()
            : new ApiVersionsResponseData().setErrorCode(Errors.INVALID_REQUEST.code()));
  }

  private ApiVersionsResponseData versions() {
    var reply = new ApiVersionsResponseData();
    for (var call : rows()) {
      // Older librdkafka turns compression off unless it is offered version 0 of Produce.
      int oldest = call.key() == ApiKeys.PRODUCE ? 0 : call.oldest();
      reply
          .apiKeys()
          .add(
              new ApiVersion()
                  .setApiKey(call.key().id)
                  .setMinVersion((short) oldest)
                  .setMaxVersion((short) call.newest()));
    }
    return reply;
  }
}
