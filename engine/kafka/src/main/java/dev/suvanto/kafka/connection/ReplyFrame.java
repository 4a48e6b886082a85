package dev.suvanto.kafka.connection;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.record.internal.BaseRecords;

/** Writes a reply, with its size and header, into one buffer of the right size. */
final class ReplyFrame extends ByteBufferAccessor {
  private ReplyFrame(ByteBuffer frame) {
    super(frame);
  }

  static ByteBuf encode(
      ByteBufAllocator allocator, int correlationId, ApiMessage reply, short version) {
    var header = new ResponseHeaderData().setCorrelationId(correlationId);
    short headerVersion = ApiKeys.forId(reply.apiKey()).responseHeaderVersion(version);
    var cache = new ObjectSerializationCache();
    int size = header.size(cache, headerVersion) + reply.size(cache, version);
    int total = Integer.BYTES + size;
    var frame = allocator.directBuffer(total, total);
    try {
      var out = new ReplyFrame(frame.nioBuffer(0, total));
      out.writeInt(size);
      header.write(out, cache, headerVersion);
      reply.write(out, cache, version);
      return frame.writerIndex(total);
    } catch (RuntimeException e) {
      frame.release();
      throw e;
    }
  }

  @Override
  public void writeRecords(BaseRecords records) {
    if (records instanceof StoredBatches stored) {
      for (var batch : stored.batches()) {
        buffer().put(batch.array(), batch.start(), batch.sizeBytes());
      }
    } else {
      super.writeRecords(records);
    }
  }
}
