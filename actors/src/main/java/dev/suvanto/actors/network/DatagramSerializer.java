package dev.suvanto.actors.network;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.pekko.serialization.ByteBufferSerializer;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/**
 * Copies a {@link Datagram}'s pieces straight into Artery's frame. Pekko makes it, by reflection.
 */
public final class DatagramSerializer extends SerializerWithStringManifest
    implements ByteBufferSerializer {
  private static final int IDENTIFIER = 0x53555641;

  @Override
  public int identifier() {
    return IDENTIFIER;
  }

  @Override
  public String manifest(Object datagram) {
    return "";
  }

  @Override
  public void toBinary(Object datagram, ByteBuffer frame) {
    piecesOf((Datagram) datagram).writeTo(frame);
  }

  @Override
  public byte[] toBinary(Object datagram) {
    return piecesOf((Datagram) datagram).joined().array();
  }

  /** The frame may be pooled, so it is copied. */
  @Override
  public Object fromBinary(ByteBuffer frame, String manifest) {
    var bytes = new byte[frame.remaining()];
    frame.get(bytes);
    return fromBinary(bytes, manifest);
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) {
    var in = ByteBuffer.wrap(bytes);
    return new Datagram(in.getLong(), new Pieces(List.of(in)));
  }

  private static Pieces piecesOf(Datagram datagram) {
    var buffers = new ArrayList<ByteBuffer>();
    buffers.add(ByteBuffer.allocate(Long.BYTES).putLong(0, datagram.senderUid()));
    buffers.addAll(datagram.pieces().buffers());
    return new Pieces(buffers);
  }
}
