package dev.suvanto.actors.network;

import java.nio.ByteBuffer;
import java.util.List;

/** One datagram, still in the buffers that it was cut from. Reading moves none of them. */
record Pieces(List<ByteBuffer> buffers) {
  void writeTo(ByteBuffer out) {
    for (var piece : buffers) {
      int length = piece.remaining();
      out.put(out.position(), piece, piece.position(), length).position(out.position() + length);
    }
  }

  /** The whole datagram, copied only if it is in several pieces. */
  ByteBuffer whole() {
    return buffers.size() == 1 ? buffers.get(0).slice() : joined();
  }

  ByteBuffer joined() {
    var out = ByteBuffer.allocate(buffers.stream().mapToInt(ByteBuffer::remaining).sum());
    writeTo(out);
    return out.flip();
  }
}
