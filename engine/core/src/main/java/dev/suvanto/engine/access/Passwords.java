package dev.suvanto.engine.access;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.actors.fault.Fault;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Checks passwords one at a time, so that guessing can occupy one thread and no more. A right one
 * is remembered by a keyed hash, since HTTP brings it with every request. Thread-safe.
 */
final class Passwords {
  static final int MAX_CHARACTERS = 1024;
  private static final int MAX_WAITING = 1024;

  private final Executor executor;
  private final byte[] secret = new byte[32];
  private final Map<String, byte[]> lastRight = new ConcurrentHashMap<>();
  private final Semaphore waiting = new Semaphore(MAX_WAITING);
  private CompletionStage<?> queue = completedStage(true);

  Passwords(Executor executor) {
    this.executor = executor;
    new SecureRandom().nextBytes(secret);
  }

  /**
   * For a catalog that has none yet. It tells nothing of the key that passwords are sealed with.
   */
  String firstDecoyKey() {
    return Base64.getEncoder().encodeToString(Credential.Hash.SHA256.sign(secret, "decoys"));
  }

  /** {@code user} is the stored form, or a decoy. */
  CompletionStage<Boolean> check(String name, String user, String password) {
    if (password.isEmpty() || password.length() > MAX_CHARACTERS) {
      return completedStage(false);
    }
    byte[] seal = Credential.Hash.SHA256.sign(secret, user + " " + password);
    if (MessageDigest.isEqual(seal, lastRight.get(name))) {
      return completedStage(true);
    }
    return inTurn(
        () -> {
          boolean right =
              MessageDigest.isEqual(seal, lastRight.get(name))
                  || Credential.of(user, Credential.Hash.SHA256).fits(password);
          if (right) {
            lastRight.put(name, seal);
          }
          return right;
        });
  }

  void forget(String name) {
    lastRight.remove(name);
  }

  synchronized <T> CompletionStage<T> inTurn(Supplier<T> hashing) {
    if (!waiting.tryAcquire()) {
      return CompletableFuture.failedStage(
          new Fault(
              Fault.Kind.UNAVAILABLE,
              MAX_WAITING + " passwords are waiting to be checked. Try again shortly."));
    }
    var result = queue.handleAsync((earlier, failure) -> hashing.get(), executor);
    queue = result.whenComplete((done, failure) -> waiting.release());
    return result;
  }
}
