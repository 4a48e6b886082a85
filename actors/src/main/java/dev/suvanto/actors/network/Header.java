package dev.suvanto.actors.network;

import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * The start of every datagram, big-endian.
 *
 * <pre>
 *  0  version   1   in every version to come, these two bytes keep their place,
 *  1  kind      1   and kind 0 stays a refusal that is never answered
 *  2  flags     1
 *  3  cluster  16   zero until the sender belongs to one
 * 19  from      8   the sender's name for the session
 * 27  to        8   the receiver's name for it; zero in a HELLO
 * 35  sequence  8   DATA: its number, from 0. BEAT: how many have been sent
 * 43  received  8   how many the sender has received with no gap
 * 51  missing   4   how many after those it wants again
 * 55  DATA only: chunks, as {@link Outbox} draws them
 * </pre>
 */
record Header(
    Kind kind,
    int flags,
    UUID cluster,
    long from,
    long to,
    long sequence,
    long received,
    int missing) {
  static final int VERSION = 1;
  static final int BYTES = 55;
  static final UUID NO_CLUSTER = new UUID(0, 0);

  /** The sender uses or holds the link. */
  static final int WANTED = 1;

  /** The sender's window is filling: acknowledge now. */
  static final int ACKNOWLEDGE = 2;

  /** A RESET's reason: neither side wants the link. */
  static final int IDLE = 4;

  /** A RESET's reason: the sender is stopping. */
  static final int CLOSING = 8;

  /** The position is sent. */
  enum Kind {
    REFUSAL,
    HELLO,
    BEAT,
    DATA,
    RESET
  }

  private static final Kind[] KINDS = Kind.values();

  static Header of(Kind kind, int flags, UUID cluster, long from, long to) {
    return new Header(kind, flags, cluster, from, to, 0, 0, 0);
  }

  /** Reads a header of this version. What is not one ends in a {@link RuntimeException}. */
  static Header read(ByteBuffer in) {
    in.get();
    return new Header(
        KINDS[in.get()],
        in.get(),
        new UUID(in.getLong(), in.getLong()),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getInt());
  }

  @SuppressWarnings("EnumOrdinal") // A golden test pins the positions.
  static boolean isGreeting(ByteBuffer datagram) {
    return datagram.get(datagram.position() + 1) == Kind.HELLO.ordinal();
  }

  boolean has(int flag) {
    return (flags & flag) != 0;
  }

  @SuppressWarnings("EnumOrdinal") // A golden test pins the positions.
  ByteBuffer toBytes() {
    return ByteBuffer.allocate(BYTES)
        .put((byte) VERSION)
        .put((byte) kind.ordinal())
        .put((byte) flags)
        .putLong(cluster.getMostSignificantBits())
        .putLong(cluster.getLeastSignificantBits())
        .putLong(from)
        .putLong(to)
        .putLong(sequence)
        .putLong(received)
        .putInt(missing)
        .flip();
  }
}
