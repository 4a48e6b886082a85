package dev.suvanto.actors.transaction;

import dev.suvanto.actors.fault.Fault;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Which partition of the journal coordinates a transaction. A partition knows only the producer id,
 * so that names the coordinator too. All of this is part of the stored format.
 */
final class Addresses {
  static final int PARTITIONS = 8;

  /** Keeps these ids apart from those that idempotent producers take from the catalog. */
  private static final long FIRST_PRODUCER_ID = 1L << (Transactions.OWNER_SHIFT - 1);

  private static final int MAX_ID_LENGTH = 512;
  private static final Pattern ID = Pattern.compile("\\P{Cc}{1," + MAX_ID_LENGTH + "}");

  private Addresses() {}

  /** {@link String#hashCode} is specified, so every JVM agrees on it. */
  static int indexOf(String id) {
    return Math.floorMod(id.hashCode(), PARTITIONS);
  }

  static int indexOf(ProducerEpoch producer) {
    return Math.floorMod(producer.producerId(), PARTITIONS);
  }

  static long producerId(String id, long unique) {
    return FIRST_PRODUCER_ID + unique * PARTITIONS + indexOf(id);
  }

  /** Half a surrogate pair would be stored as another id than the one that was given. */
  static Optional<Fault> check(String id) {
    return ID.matcher(id).matches()
            && id.codePoints().noneMatch(each -> Character.getType(each) == Character.SURROGATE)
        ? Optional.empty()
        : Optional.of(
            new Fault(
                Fault.Kind.INVALID,
                "A transactional id must have 1 to %d printable characters. Nothing was changed."
                    .formatted(MAX_ID_LENGTH)));
  }
}
