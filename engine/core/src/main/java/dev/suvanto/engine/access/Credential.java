package dev.suvanto.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * What is kept of a password for one hash function, as SCRAM (RFC 5802) defines it. It is enough to
 * check a password or a client's proof, and not enough to sign in with.
 *
 * <pre>
 * credential  iterations ':' salt ':' stored key ':' server key, the last three in Base64
 * user        a credential for SHA-256, a space, and one for SHA-512
 * </pre>
 */
public final class Credential {
  /** Kafka's clients accept from 4,096 to 16,384, and pay for them at every connection. */
  private static final int ITERATIONS = 8192;

  private static final int SALT_BYTES = 24;
  private static final SecureRandom SALTS = new SecureRandom();

  /** In the order in which a user's credentials are stored. */
  public enum Hash {
    SHA256(256),
    SHA512(512);

    private final int bits;

    Hash(int bits) {
      this.bits = bits;
    }

    byte[] digest(byte[] bytes) {
      return available(() -> MessageDigest.getInstance("SHA-" + bits)).digest(bytes);
    }

    byte[] sign(byte[] key, String text) {
      return available(
          () -> {
            var mac = Mac.getInstance("Hmac" + name());
            mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
            return mac.doFinal(text.getBytes(UTF_8));
          });
    }

    byte[] stretch(String password, byte[] salt, int iterations) {
      var input = new PBEKeySpec(password.toCharArray(), salt, iterations, bits);
      return available(
          () ->
              SecretKeyFactory.getInstance("PBKDF2WithHmac" + name())
                  .generateSecret(input)
                  .getEncoded());
    }
  }

  private interface Step<T> {
    T run() throws GeneralSecurityException;
  }

  private final Hash hash;
  private final List<String> fields;

  private Credential(Hash hash, String text) {
    this.hash = hash;
    fields = List.of(text.split(":"));
  }

  /** A user's stored form, with new salts. */
  static String userFor(String password) {
    return eachHash(
        hash -> {
          byte[] salt = new byte[SALT_BYTES];
          SALTS.nextBytes(salt);
          return text(hash, salt, ITERATIONS, hash.stretch(password, salt, ITERATIONS));
        });
  }

  /**
   * Stands in for a user that does not exist, so that nothing tells it from one that does. No
   * password fits it.
   */
  static String decoyFor(String name, byte[] secret) {
    return eachHash(
        hash -> {
          byte[] salt = Arrays.copyOf(hash.sign(secret, "salt " + name), SALT_BYTES);
          return text(hash, salt, ITERATIONS, hash.sign(secret, "key " + name));
        });
  }

  static Credential of(String user, Hash hash) {
    return new Credential(hash, user.split(" ", -1)[hash == Hash.SHA256 ? 0 : 1]);
  }

  private static String eachHash(Function<Hash, String> credential) {
    return Stream.of(Hash.values()).map(credential).collect(Collectors.joining(" "));
  }

  private static String text(Hash hash, byte[] salt, int iterations, byte[] salted) {
    return Stream.of(salt, storedKey(hash, salted), hash.sign(salted, "Server Key"))
        .map(Base64.getEncoder()::encodeToString)
        .collect(Collectors.joining(":", iterations + ":", ""));
  }

  private static byte[] storedKey(Hash hash, byte[] salted) {
    return hash.digest(hash.sign(salted, "Client Key"));
  }

  /** Takes milliseconds, on purpose. */
  boolean fits(String password) {
    return MessageDigest.isEqual(
        storedKey(), storedKey(hash, hash.stretch(password, salt(), iterations())));
  }

  /** The server's signature of a SCRAM exchange, if the client's proof of it is right. */
  public Optional<byte[]> countersign(String exchange, byte[] proof) {
    byte[] clientKey = hash.sign(storedKey(), exchange);
    if (proof.length != clientKey.length) {
      return Optional.empty();
    }
    for (int i = 0; i < proof.length; i++) {
      clientKey[i] ^= proof[i];
    }
    return MessageDigest.isEqual(storedKey(), hash.digest(clientKey))
        ? Optional.of(hash.sign(serverKey(), exchange))
        : Optional.empty();
  }

  public int iterations() {
    return Integer.parseInt(fields.get(0));
  }

  public byte[] salt() {
    return bytes(1);
  }

  private byte[] storedKey() {
    return bytes(2);
  }

  private byte[] serverKey() {
    return bytes(3);
  }

  private byte[] bytes(int field) {
    return Base64.getDecoder().decode(fields.get(field));
  }

  private static <T> T available(Step<T> step) {
    try {
      return step.run();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK lacks an algorithm that passwords need", e);
    }
  }
}
