package dev.suvanto.kafka.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.engine.access.Credential;
import dev.suvanto.engine.access.EngineAccess;
import dev.suvanto.engine.access.ListenerSecurity;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Session;
import dev.suvanto.kafka.cluster.Brokers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * SaslHandshake and SaslAuthenticate. A connection has one try. Nothing of a token is logged or
 * sent back, not even the name in it, which may be a password in the wrong field.
 */
public final class SaslCalls {
  private static final Logger LOG = LoggerFactory.getLogger(SaslCalls.class);

  private final EngineAccess access;
  private final Brokers brokers;
  private final Map<String, Function<Session, Session.Dialogue>> mechanisms = new LinkedHashMap<>();

  public SaslCalls(EngineAccess access, ListenerSecurity security, Brokers brokers) {
    this.access = access;
    this.brokers = brokers;
    if (security.authenticates()) {
      mechanisms.put(
          "SCRAM-SHA-256", session -> new Scram(access, Credential.Hash.SHA256, session));
      mechanisms.put(
          "SCRAM-SHA-512", session -> new Scram(access, Credential.Hash.SHA512, session));
      if (security.takesPlainPasswords()) {
        mechanisms.put("PLAIN", session -> token -> plain(token, session));
      }
    }
  }

  /** Clients give up on a refusal, so the handshake waits to learn of a user that is just added. */
  public List<Call<?>> rows() {
    return List.of(
        Call.of(
            ApiKeys.SASL_HANDSHAKE,
            SaslHandshakeRequestData.class,
            0,
            1,
            brokers.withFreshState(this::handshake),
            Need.nothing()),
        Call.of(
            ApiKeys.SASL_AUTHENTICATE,
            SaslAuthenticateRequestData.class,
            0,
            2,
            SaslCalls::authenticate,
            Need.nothing()));
  }

  private CompletionStage<SaslHandshakeResponseData> handshake(
      CatalogState unused, Request<SaslHandshakeRequestData> request) {
    var session = request.session();
    var mechanism = mechanisms.get(request.body().mechanism());
    var error = Errors.NONE;
    if (mechanism == null) {
      error = mechanisms.isEmpty() ? Errors.ILLEGAL_SASL_STATE : Errors.UNSUPPORTED_SASL_MECHANISM;
    } else if (!session.begin(mechanism.apply(session), request.version() == 0)) {
      error = Errors.ILLEGAL_SASL_STATE;
    }
    if (error != Errors.NONE) {
      request.hangUp();
    }
    return completedFuture(
        new SaslHandshakeResponseData()
            .setErrorCode(error.code())
            .setMechanisms(List.copyOf(mechanisms.keySet())));
  }

  private static CompletionStage<SaslAuthenticateResponseData> authenticate(
      Request<SaslAuthenticateRequestData> request) {
    var dialogue = request.session().dialogue();
    if (dialogue.isEmpty()) {
      request.hangUp();
      throw new Refusal(Errors.ILLEGAL_SASL_STATE, "No SaslHandshake has begun a sign-in.");
    }
    return completedFuture(request.body().authBytes())
        .thenCompose(dialogue.get()::answer)
        .handle(
            (token, failure) ->
                failure == null
                    ? new SaslAuthenticateResponseData().setAuthBytes(token)
                    : turnAway(request, failure));
  }

  private static SaslAuthenticateResponseData turnAway(Request<?> request, Throwable failure) {
    request.hangUp();
    // A client that merely loses its connection tries again, as it should when we are busy.
    if (Fault.unwrap(failure) instanceof RefusedException refused
        && refused.reason() != RefusedException.Reason.UNAUTHENTICATED) {
      request.silence();
    } else {
      LOG.warn("The Kafka client at {} failed to sign in", request.session().client());
    }
    return new SaslAuthenticateResponseData()
        .setErrorCode(Errors.SASL_AUTHENTICATION_FAILED.code())
        .setErrorMessage("Authentication failed: the user's name or the password is wrong.");
  }

  /** RFC 4616: whom to act as, a name and a password. Nobody may act as another. */
  private CompletionStage<byte[]> plain(byte[] token, Session session) {
    String[] fields = new String(token, UTF_8).split("\0", -1);
    if (fields.length != 3 || !(fields[0].isEmpty() || fields[0].equals(fields[1]))) {
      throw new Refusal(Errors.SASL_AUTHENTICATION_FAILED, "The token is not of PLAIN.");
    }
    return access
        .signIn(fields[1], fields[2], session.client().getAddress())
        .thenApplyAsync(
            caller -> {
              session.identify(caller);
              return new byte[0];
            },
            session.thread());
  }
}
