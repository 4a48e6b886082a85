package dev.suvanto.mirror.copy;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.suvanto.SuvantoException;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;

/**
 * How far one partition has been copied. Fixed-width numbers are little-endian, and a {@code var}
 * has seven bits to a byte, the lowest first.
 *
 * <pre>
 * version:u8 = 1   source topic id:i64 i64   next source offset:var   its leader epoch + 1:var
 * target end:var   stretches:var
 * each stretch:    gap before it at the source:var   gap here:var   records:var   gaps within:var
 * </pre>
 *
 * @param next where to read on at the source
 */
record Progress(Uuid sourceId, OffsetAndMetadata next, OffsetMap offsets) {
  private static final byte VERSION = 1;

  Progress at(OffsetAndMetadata position) {
    return new Progress(sourceId, position, offsets);
  }

  byte[] encode() {
    var out = begin();
    out.writeLong(sourceId.getMostSignificantBits());
    out.writeLong(sourceId.getLeastSignificantBits());
    out.writeVarLong(next.offset(), true);
    out.writeVarInt(next.leaderEpoch().orElse(-1) + 1, true);
    offsets.write(out);
    return out.toBytes();
  }

  static Progress decode(byte[] stored) {
    var in = open(stored);
    var sourceId = new Uuid(in.readLong(), in.readLong());
    long offset = in.readVarLong(true);
    var epoch = Optional.of(in.readVarInt(true) - 1).filter(known -> known >= 0);
    return new Progress(sourceId, new OffsetAndMetadata(offset, epoch, ""), OffsetMap.read(in));
  }

  /**
   * The position that the mirror last gave a group in one partition, and what it stood for.
   *
   * <pre>version:u8 = 1   source:var   target:var</pre>
   */
  record Carried(long source, long target) {
    byte[] encode() {
      var out = begin();
      out.writeVarLong(source, true);
      out.writeVarLong(target, true);
      return out.toBytes();
    }

    static Carried decode(byte[] stored) {
      var in = open(stored);
      return new Carried(in.readVarLong(true), in.readVarLong(true));
    }
  }

  private static Output begin() {
    var out = new Output(64, -1);
    out.writeByte(VERSION);
    return out;
  }

  private static Input open(byte[] stored) {
    var in = new Input(stored);
    byte version = in.readByte();
    if (version != VERSION) {
      throw new SuvantoException(
          "The mirror's progress is stored in version %s, which this release cannot read. Run the release that wrote it."
              .formatted(version));
    }
    return in;
  }
}
