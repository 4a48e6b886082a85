package dev.suvanto.persistence.batch;

/** Who wrote a batch and where it stands among that producer's writes to one partition. */
public record Origin(long producerId, short producerEpoch, int baseSequence) {
  /** For a batch that is never retried, and so needs no check for duplicates. */
  public static final Origin NONE = new Origin(-1, (short) -1, -1);

  /** The sequence {@code steps} after {@code sequence}. Sequences wrap to zero. */
  public static int advance(int sequence, int steps) {
    return (sequence + steps) & Integer.MAX_VALUE;
  }
}
