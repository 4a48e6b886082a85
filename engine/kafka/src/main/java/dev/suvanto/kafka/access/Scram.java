package dev.suvanto.kafka.access;

import static java.util.Objects.requireNonNull;

import dev.suvanto.engine.access.Credential;
import dev.suvanto.engine.access.EngineAccess;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Session;
import java.security.NoSuchAlgorithmException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.ScramCredentialCallback;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.scram.internals.ScramSaslServer;
import org.jspecify.annotations.Nullable;

/** One connection's SCRAM: Kafka's own server side, on the catalog's credentials. */
final class Scram implements Session.Dialogue {
  /** Kafka's parser recurses for each character of a name. */
  private static final int MAX_TOKEN_BYTES = 1024;

  private final EngineAccess access;
  private final Credential.Hash hash;
  private final Session session;
  private final SaslServer server;
  private EngineAccess.@Nullable Challenge challenge;

  Scram(EngineAccess access, Credential.Hash hash, Session session) {
    this.access = access;
    this.hash = hash;
    this.session = session;
    try {
      server = new ScramSaslServer(mechanism(hash), Map.of(), this::lookUp);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This JDK lacks an algorithm that SCRAM needs", e);
    }
  }

  static ScramMechanism mechanism(Credential.Hash hash) {
    return switch (hash) {
      case SHA256 -> ScramMechanism.SCRAM_SHA_256;
      case SHA512 -> ScramMechanism.SCRAM_SHA_512;
    };
  }

  private void lookUp(Callback[] asked) {
    challenge = access.challenge(((NameCallback) asked[0]).getDefaultName(), hash);
    var kept = challenge.credential();
    ((ScramCredentialCallback) asked[1])
        .scramCredential(
            new ScramCredential(
                kept.salt(), kept.storedKey(), kept.serverKey(), kept.iterations()));
  }

  @Override
  public CompletionStage<byte[]> answer(byte[] token) {
    if (token.length > MAX_TOKEN_BYTES) {
      throw new Refusal(Errors.SASL_AUTHENTICATION_FAILED, "The token is too long for SCRAM.");
    }
    try {
      byte[] answer = server.evaluateResponse(token);
      if (server.isComplete()) {
        session.identify(
            requireNonNull(challenge).onceProven().apply(session.client().getAddress()));
      }
      return CompletableFuture.completedFuture(answer);
    } catch (SaslException e) {
      return CompletableFuture.failedFuture(e);
    }
  }
}
