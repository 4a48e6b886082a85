package dev.suvanto.kafka.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.engine.access.Credential;
import dev.suvanto.engine.access.EngineAccess;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Session;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.kafka.common.protocol.Errors;

/**
 * The server's side of one SCRAM exchange (RFC 5802), without channel binding. Kafka's own is not
 * used because it turns away librdkafka 2.0, which Debian's kcat has.
 */
final class Scram implements Session.Dialogue {
  private static final Pattern FIRST =
      Pattern.compile(
          "(?<header>[ny],(?:a=(?<actor>[^,]++))?,)(?<bare>n=(?<name>[^,]++),r=(?<nonce>[^,]++)(?:,.*)?)");
  private static final Pattern LAST =
      Pattern.compile("(?<signed>c=(?<header>[^,]++),r=(?<nonce>[^,]++).*),p=(?<proof>[^,]++)");
  private static final int NONCE_BYTES = 24;
  private static final SecureRandom NONCES = new SecureRandom();

  private final EngineAccess access;
  private final Credential.Hash hash;
  private final Session session;
  private UnaryOperator<String> step = this::challenge;

  Scram(EngineAccess access, Credential.Hash hash, Session session) {
    this.access = access;
    this.hash = hash;
    this.session = session;
  }

  @Override
  public CompletionStage<byte[]> answer(byte[] token) {
    return CompletableFuture.completedFuture(step.apply(new String(token, UTF_8)).getBytes(UTF_8));
  }

  private String challenge(String message) {
    var first = FIRST.matcher(message);
    check(first.matches());
    // No user's name has a comma or an equals sign, so nothing needs unescaping.
    String name = first.group("name");
    check(first.group("actor") == null || first.group("actor").equals(name));
    var user = access.challenge(name, hash);
    byte[] random = new byte[NONCE_BYTES];
    NONCES.nextBytes(random);
    String nonce = first.group("nonce") + base64(random);
    String challenge =
        "r="
            + nonce
            + ",s="
            + base64(user.credential().salt())
            + ",i="
            + user.credential().iterations();
    step =
        last ->
            verify(last, user, first.group("header"), nonce, first.group("bare") + "," + challenge);
    return challenge;
  }

  private String verify(
      String message, EngineAccess.Challenge user, String header, String nonce, String soFar) {
    var last = LAST.matcher(message);
    check(last.matches() && last.group("header").equals(base64(header.getBytes(UTF_8))));
    // That librdkafka puts its own part of the nonce in front a second time.
    check(last.group("nonce").endsWith(nonce));
    var signature =
        user.credential()
            .countersign(
                soFar + "," + last.group("signed"),
                Base64.getDecoder().decode(last.group("proof")));
    check(signature.isPresent());
    session.identify(user.onceProven().apply(session.client().getAddress()));
    return "v=" + base64(signature.orElseThrow());
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static void check(boolean holds) {
    if (!holds) {
      throw new Refusal(Errors.SASL_AUTHENTICATION_FAILED, "The exchange of SCRAM has failed.");
    }
  }
}
