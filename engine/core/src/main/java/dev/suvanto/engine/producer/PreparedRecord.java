package dev.suvanto.engine.producer;

/** A record that is encoded and checked, and can be sent in one transaction after another. */
public final class PreparedRecord {
  /** About what the objects around the bytes take. */
  private static final int OVERHEAD_BYTES = 96;

  final Sender<?, ?> sender;
  final Encoded encoded;

  PreparedRecord(Sender<?, ?> sender, Encoded encoded) {
    this.sender = sender;
    this.encoded = encoded;
  }

  public long sizeBytes() {
    return (long) encoded.maxBytes() + OVERHEAD_BYTES;
  }
}
