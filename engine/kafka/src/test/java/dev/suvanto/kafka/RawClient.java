package dev.suvanto.kafka;

import dev.suvanto.actors.network.NodeAddress;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestUtils;

/** One connection that sends exactly what a test tells it to. */
public final class RawClient implements AutoCloseable {
  private static final int PATIENCE_MS = 60_000;
  private static final int SOCKET_BUFFER_BYTES = 64 << 10;

  private final Socket socket = new Socket();
  private final DataInputStream in;
  private int sent;
  private int received;

  public RawClient(String address) throws IOException {
    var parsed = NodeAddress.parse(address);
    socket.setReceiveBufferSize(SOCKET_BUFFER_BYTES);
    socket.setSoTimeout(PATIENCE_MS);
    socket.setTcpNoDelay(true);
    socket.connect(new InetSocketAddress(parsed.host(), parsed.port()));
    in = new DataInputStream(socket.getInputStream());
  }

  /** A request with its size and header. */
  public static byte[] frame(ApiMessage request, int version, int correlationId) {
    var key = ApiKeys.forId(request.apiKey());
    var header =
        new RequestHeaderData()
            .setRequestApiKey(key.id)
            .setRequestApiVersion((short) version)
            .setCorrelationId(correlationId)
            .setClientId("raw");
    var body =
        RequestUtils.serialize(
            header, key.requestHeaderVersion((short) version), request, (short) version);
    return ByteBuffer.allocate(Integer.BYTES + body.remaining())
        .putInt(body.remaining())
        .put(body)
        .array();
  }

  public <R extends ApiMessage> R call(ApiMessage request, int version, R emptyReply)
      throws IOException {
    send(request, version);
    return receive(version, emptyReply);
  }

  public void send(ApiMessage request, int version) throws IOException {
    write(frame(request, version, ++sent));
  }

  public void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** The next reply, which must answer a later request than the last one did. */
  public <R extends ApiMessage> R receive(int version, R emptyReply) throws IOException {
    var bytes = new ByteBufferAccessor(ByteBuffer.wrap(in.readNBytes(in.readInt())));
    var key = ApiKeys.forId(emptyReply.apiKey());
    int correlationId =
        new ResponseHeaderData(bytes, key.responseHeaderVersion((short) version)).correlationId();
    emptyReply.read(bytes, (short) version);
    if (correlationId <= received || bytes.remaining() != 0) {
      throw new AssertionError("Reply " + correlationId + " is out of order, or too long");
    }
    received = correlationId;
    return emptyReply;
  }

  /** Whether a reply has begun to arrive. Nothing is read. */
  public boolean hasUnread() throws IOException {
    return in.available() > 0;
  }

  /** Waits for either a reply, which it drops, or the connection's end, and says which came. */
  public boolean isAnswered() throws IOException {
    try {
      var size = in.readNBytes(Integer.BYTES);
      if (size.length < Integer.BYTES) {
        return false;
      }
      int length = ByteBuffer.wrap(size).getInt();
      return in.readNBytes(length).length == length;
    } catch (SocketException reset) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
