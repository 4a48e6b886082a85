package dev.suvanto.kafka.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.access.Caller;
import dev.suvanto.actors.transaction.Transactions;
import dev.suvanto.persistence.batch.Batch;
import java.util.zip.CRC32C;
import org.apache.kafka.common.protocol.Errors;

/**
 * Ties a producer id to the principal that was given it, with no state. A batch under another's id
 * could make that one's next batch pass for a repeat, or slip into its transaction.
 *
 * <p>The id's {@linkplain Transactions#OWNER_SHIFT top bits} are a hash of the principal, which no
 * caller chooses. They are zero for the engine's own producers and for anonymous callers.
 */
public final class ProducerOwners {
  private static final long MARKS = Long.MAX_VALUE >>> Transactions.OWNER_SHIFT;

  private ProducerOwners() {}

  /** To be added to the ids that this caller is given. */
  public static long markOf(Caller caller) {
    if (caller.principal().equals(Caller.ANONYMOUS)) {
      return 0;
    }
    var hash = new CRC32C();
    hash.update(caller.principal().getBytes(UTF_8));
    return (1 + hash.getValue() % MARKS) << Transactions.OWNER_SHIFT;
  }

  /** Throws a {@link Refusal} if the batch bears somebody else's producer id. */
  public static void check(Caller caller, Batch batch) {
    long id = batch.producerId();
    if (id >= 0 && (id ^ markOf(caller)) >>> Transactions.OWNER_SHIFT != 0) {
      throw new Refusal(
          batch.isTransactional()
              ? Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED
              : Errors.CLUSTER_AUTHORIZATION_FAILED,
          "Producer id %s was not given to '%s', so the batch was not written. Start a new producer."
              .formatted(id, caller.principal()));
    }
  }
}
