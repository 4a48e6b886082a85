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

  /** Artery pools direct buffers only. Over TCP each frame is an array of its own, and is kept. */
  @Override
  public Object fromBinary(ByteBuffer frame, String manifest) {
    var in = frame.isDirect() ? new Pieces(List.of(frame)).joined() : frame.slice();
    return new Datagram(in.getLong(), new Pieces(List.of(in)));
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) {
    return fromBinary(ByteBuffer.wrap(bytes), manifest);
  }

  private static Pieces piecesOf(Datagram datagram) {
    var buffers = new ArrayList<ByteBuffer>();
    buffers.add(ByteBuffer.allocate(Long.BYTES).putLong(0, datagram.senderUid()));
    buffers.addAll(datagram.pieces().buffers());
    return new Pieces(buffers);
  }
}
