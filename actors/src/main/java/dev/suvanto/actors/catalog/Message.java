package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.raft.Envelope;
import dev.suvanto.actors.catalog.raft.Seat;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.NodeAddress;
import java.util.Optional;
import java.util.UUID;

/** What the catalogs of two nodes say to each other. */
sealed interface Message {
  /** Asks for a {@link Hint}. */
  record Seek() implements Message {}

  /** How far a node has got towards being a member of a cluster. */
  enum Footing {
    NONE,
    FOUNDING,
    MEMBER
  }

  /**
   * Who leads, as far as the sender knows. A leader also sends it unasked, when it begins and ends.
   */
  record Hint(
      UUID identity,
      Footing footing,
      Optional<UUID> clusterId,
      Optional<NodeAddress> leader,
      int term)
      implements Message {}

  /** Asks the leader for every entry after a position, and shows it that this run is alive. */
  record Follow(UUID identity, long run, long position) implements Message {}

  /** Has an image if the entries that were asked for are no longer kept. */
  record Following(UUID clusterId, Optional<CatalogMachine.Image> image) implements Message {}

  @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
  record Entry(long position, byte[] bytes) implements Message {}

  @SuppressWarnings("ArrayRecordComponent") // Never changed, and never compared.
  record Propose(byte[] bytes) implements Message {}

  record Sync(long number) implements Message {}

  /** Follows every entry that was committed when the {@link Sync} arrived. */
  record Synced(long number) implements Message {}

  record Raft(Envelope envelope) implements Message {}

  /** Tells a node that still speaks for a seat that the seat is gone. */
  record Dismiss(Seat seat) implements Message {}

  static void write(Encoder out, Message message) {
    if (message instanceof Seek) {
      out.int8(1);
    } else if (message instanceof Hint hint) {
      out.int8(2).uuid(hint.identity).constant(hint.footing);
      out.optional(hint.clusterId, Encoder::uuid).optional(hint.leader, Encoder::address);
      out.int32(hint.term);
    } else if (message instanceof Follow follow) {
      out.int8(3).uuid(follow.identity).int64(follow.run).int64(follow.position);
    } else if (message instanceof Following following) {
      out.int8(4).uuid(following.clusterId).optional(following.image, CatalogMachine.Image::write);
    } else if (message instanceof Entry entry) {
      out.int8(5).int64(entry.position).bytes(entry.bytes);
    } else if (message instanceof Propose propose) {
      out.int8(6).bytes(propose.bytes);
    } else if (message instanceof Sync sync) {
      out.int8(7).int64(sync.number);
    } else if (message instanceof Synced synced) {
      out.int8(8).int64(synced.number);
    } else if (message instanceof Raft raft) {
      raft.envelope.write(out.int8(9));
    } else {
      Seat.write(out.int8(10), ((Dismiss) message).seat);
    }
  }

  static Message read(Decoder in) {
    int tag = in.int8();
    return switch (tag) {
      case 1 -> new Seek();
      case 2 ->
          new Hint(
              in.uuid(),
              in.constant(Footing.class),
              in.optional(Decoder::uuid),
              in.optional(Decoder::address),
              in.int32());
      case 3 -> new Follow(in.uuid(), in.int64(), in.int64());
      case 4 -> new Following(in.uuid(), in.optional(CatalogMachine.Image::read));
      case 5 -> new Entry(in.int64(), in.bytes());
      case 6 -> new Propose(in.bytes());
      case 7 -> new Sync(in.int64());
      case 8 -> new Synced(in.int64());
      case 9 -> new Raft(Envelope.read(in));
      case 10 -> new Dismiss(Seat.read(in));
      default -> throw new IllegalArgumentException("No message of the catalog has tag " + tag);
    };
  }
}
