package dev.suvanto.kafka.connection;

import dev.suvanto.kafka.call.CallTable;
import dev.suvanto.kafka.call.Session;
import dev.suvanto.kafka.connection.Frames.Frame;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves one client's requests in order, all on the connection's thread. The next one waits until a
 * reply has left for the socket, so a client that stops reading stops being read. Only Produce
 * requests overlap, to share a force of the disk.
 */
final class Connection extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final int MAX_OVERLAPPING = 16;

  /** What all connections of a listener have in common. */
  record Shared(CallTable table, Gate gate, Limits limits, Budget requests, Budget replies) {}

  private record InHand(Exchange exchange, int chargedBytes) {}

  private final SocketChannel channel;
  private final Shared shared;
  private final Session session;
  private final Frames frames;
  private final Queue<InHand> inHand = new ArrayDeque<>();
  private @Nullable Frame waiting;
  private boolean producing;
  private boolean writing;
  private boolean advancing;

  /** With TLS a channel stays active for a while after it is told to close. */
  private boolean ended;

  private final long openedNanos = System.nanoTime();

  /** When the reply that is being written was begun, or else when the last request was done. */
  private long sinceNanos = System.nanoTime();

  private @Nullable Future<?> watch;

  Connection(SocketChannel channel, Shared shared) {
    this.channel = channel;
    this.shared = shared;
    session = new Session(channel.remoteAddress(), channel.eventLoop());
    frames =
        new Frames(
            channel, shared.requests(), shared.limits().maxRequestBytes(), session, this::advance);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    shared.gate().open(channel, session);
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    checkTime();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    frames.add((ByteBuf) bytes);
    advance();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    fail(cause);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (watch != null) {
      watch.cancel(false);
    }
    frames.close();
    if (waiting != null) {
      waiting.bytes().release();
      shared.requests().release(waiting.chargedBytes());
    }
    // The engine holds a request's batches until it has answered, whether or not anyone listens.
    for (var each : inHand) {
      each.exchange().request().abandon();
      each.exchange()
          .reply()
          .whenComplete((reply, failure) -> shared.requests().release(each.chargedBytes()));
    }
    inHand.clear();
  }

  /** Does all that can be done now. */
  private void advance() {
    if (advancing) {
      return;
    }
    advancing = true;
    try {
      boolean moved = true;
      while (moved && !ended && channel.isActive() && staysSignedIn()) {
        moved = sendReply() || beginRequest();
      }
      channel.config().setAutoRead(frames.wantsBytes());
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(e);
    } finally {
      advancing = false;
    }
  }

  /** Ends the session of a user that was deleted or given another password, replies and all. */
  private boolean staysSignedIn() {
    var caller = session.caller();
    if (caller.isEmpty() || caller.get().isSignedIn()) {
      return true;
    }
    fail(new BadFrameException("its user was deleted or given another password"));
    return false;
  }

  private boolean isBusy() {
    return writing || !inHand.isEmpty();
  }

  private boolean beginRequest() {
    // What the next frame is, and how large it may be, depends on how this step of SASL ends.
    if (isBusy() && session.caller().isEmpty()) {
      return false;
    }
    var frame = waiting != null ? waiting : frames.next(!isBusy());
    waiting = frame;
    if (frame == null) {
      return false;
    }
    boolean produce = session.caller().isPresent() && Exchange.isProduce(frame.bytes());
    if (isBusy() && !(produce && producing && inHand.size() < MAX_OVERLAPPING)) {
      return false;
    }
    var exchange = Exchange.begin(frame.bytes(), shared.table(), shared.limits(), session);
    waiting = null;
    frame.bytes().release();
    producing = produce;
    inHand.add(new InHand(exchange, frame.chargedBytes()));
    // Never at once, since this thread may then be in the middle of an actor's turn.
    exchange.reply().whenCompleteAsync((reply, failure) -> advance(), channel.eventLoop());
    return true;
  }

  private boolean sendReply() {
    var first = inHand.peek();
    if (writing || first == null || !first.exchange().reply().isDone()) {
      return false;
    }
    // From here on only the frame is kept, so a client that does not read it holds no heap.
    inHand.remove();
    if (first.chargedBytes() > 0) {
      shared.requests().release(first.chargedBytes());
    }
    sinceNanos = System.nanoTime();
    var request = first.exchange().request();
    if (!request.isSilent()) {
      write(first.exchange().encodeReply(channel.alloc()), request.isLast());
    } else if (request.isLast()) {
      end();
    }
    return true;
  }

  private void write(ByteBuf frame, boolean last) {
    int size = frame.readableBytes();
    boolean swamped = shared.replies().isSwamped();
    shared.replies().charge(size);
    writing = true;
    var written = channel.writeAndFlush(frame);
    written.addListener(done -> onWritten(size, done.isSuccess() && !last));
    if (swamped && !written.isDone()) {
      throw new BadFrameException(
          "its reply would have to wait, and too many wait already (suvanto.kafka.reply-memory)");
    }
  }

  private void onWritten(int size, boolean goesOn) {
    shared.replies().release(size);
    if (goesOn && channel.isActive()) {
      writing = false;
      sinceNanos = System.nanoTime();
      advance();
    } else {
      end();
    }
  }

  /** One timer serves all limits, and is not moved by each request. */
  private void checkTime() {
    if (ended || !staysSignedIn()) {
      return;
    }
    var limits = shared.limits();
    long now = System.nanoTime();
    long transferring = Math.max(frames.arrivingNanos(now), writing ? now - sinceNanos : 0);
    boolean idle = !isBusy() && transferring == 0 && !frames.waitsForMemory();
    long idleLeft = limits.idleNanos() - (idle ? now - sinceNanos : 0);
    long transferLeft = limits.transferNanos() - transferring;
    long signInLeft =
        session.caller().isEmpty() ? limits.signInNanos() - (now - openedNanos) : Long.MAX_VALUE;
    if (signInLeft <= 0) {
      fail(new BadFrameException("it did not sign in in time (suvanto.kafka.sign-in-timeout)"));
    } else if (transferLeft <= 0) {
      fail(
          new BadFrameException(
              "it took too long to send a request or read a reply (suvanto.kafka.transfer-timeout)"));
    } else if (idleLeft <= 0) {
      end();
    } else {
      long delay = Math.min(signInLeft, Math.min(idleLeft, transferLeft));
      watch = channel.eventLoop().schedule(this::checkTime, delay, TimeUnit.NANOSECONDS);
    }
  }

  private void fail(Throwable failure) {
    if (ended) {
      return;
    }
    var cause = failure instanceof DecoderException ? failure.getCause() : failure;
    if (cause instanceof NotSslRecordException) {
      // Its own message may quote the bytes, which may be a password.
      LOG.warn("The Kafka client at {} is disconnected: it does not use TLS", session.client());
    } else if (cause instanceof BadFrameException || cause instanceof SSLException) {
      LOG.warn("The Kafka client at {} is disconnected: {}", session.client(), cause.getMessage());
    } else if (!(cause instanceof IOException)) {
      LOG.warn("The Kafka client at {} is disconnected by a failure", session.client(), failure);
    }
    end();
  }

  private void end() {
    ended = true;
    channel.close();
  }
}
