package dev.suvanto.kafka.connection;

import dev.suvanto.kafka.call.CallTable;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listening socket, and the threads of its connections. Thread-safe. */
public final class Acceptor {
  private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);
  private static final int BACKLOG = 1024;
  private static final int LEAST_READ_BYTES = 1 << 10;
  private static final int MOST_READ_BYTES = 256 << 10;

  private final ServerSocketChannel socket;
  private final Limits limits;
  private final EventLoopGroup threads;
  private final ChannelGroup channels;
  private final AtomicInteger connections = new AtomicInteger();
  private final AtomicBoolean full = new AtomicBoolean();

  private boolean closing;

  private Acceptor(ServerSocketChannel socket, Limits limits) {
    this.socket = socket;
    this.limits = limits;
    threads = new Threads(limits.threads());
    channels = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, /* stayClosed= */ true);
  }

  /** Takes the address. Clients can connect from now on, and wait until {@link #serve}. */
  public static Acceptor bind(InetSocketAddress address, Limits limits) throws IOException {
    var socket = ServerSocketChannel.open();
    try {
      socket.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address, BACKLOG);
      return new Acceptor(socket, limits);
    } catch (IOException | RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  public int port() {
    return socket.socket().getLocalPort();
  }

  public int connections() {
    return connections.get();
  }

  public synchronized void serve(CallTable table, Gate gate, Budget replies) {
    if (closing) {
      return;
    }
    var shared =
        new Connection.Shared(
            table, gate, limits, new Budget(limits.requestMemoryBytes()), replies);
    ChannelFactory<ServerChannel> bound = () -> new NioServerSocketChannel(socket);
    var registered =
        new ServerBootstrap()
            .group(threads)
            .channelFactory(bound)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childOption(
                ChannelOption.RECVBUF_ALLOCATOR,
                new AdaptiveRecvByteBufAllocator(
                    LEAST_READ_BYTES, LEAST_READ_BYTES, MOST_READ_BYTES))
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    admit(channel, shared);
                  }
                })
            .register();
    channels.add(registered.channel());
  }

  private void admit(SocketChannel channel, Connection.Shared shared) {
    channel.closeFuture().addListener(closed -> connections.decrementAndGet());
    if (connections.incrementAndGet() <= limits.maxConnections()) {
      full.set(false);
      channel.pipeline().addLast(new Connection(channel, shared));
      channels.add(channel);
      return;
    }
    if (!full.getAndSet(true)) {
      LOG.warn(
          "The Kafka listener has {} connections, and turns further ones away. Close some, or raise suvanto.kafka.max-connections.",
          limits.maxConnections());
    }
    channel.close();
  }

  /** Closes every connection. Completes when the port is free and the threads have ended. */
  public synchronized CompletionStage<Void> close() {
    closing = true;
    var ended = new CompletableFuture<Void>();
    // Netty's threads, if told to end in the middle of a task, leave their channels open.
    channels.close().addListener(closed -> endThreads(ended));
    return ended;
  }

  private void endThreads(CompletableFuture<Void> ended) {
    threads
        .shutdownGracefully(0, 1, TimeUnit.SECONDS)
        .addListener(
            done -> {
              // Netty has closed it already, unless it was never served.
              try {
                socket.close();
              } finally {
                ended.complete(null);
              }
            });
  }

  /** The engine may still answer once these have ended, and must not be thrown at for it. */
  private static final class Threads extends MultiThreadIoEventLoopGroup {
    Threads(int count) {
      super(count, new DefaultThreadFactory("suvanto-kafka", true), NioIoHandler.newFactory());
    }

    @Override
    protected IoEventLoop newChild(Executor executor, IoHandlerFactory io, Object... unused) {
      return new SingleThreadIoEventLoop(this, executor, io) {
        @Override
        public void execute(Runnable task) {
          try {
            super.execute(task);
          } catch (RejectedExecutionException e) {
            LOG.debug("The Kafka listener has closed, and drops a late answer", e);
          }
        }
      };
    }
  }
}
