package dev.suvanto.bench.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;

/** A real Kafka broker in KRaft mode, in a JVM of its own on loopback, tuned in its favour. */
public final class Broker implements AutoCloseable {
  static final int SOCKET_BUFFER_BYTES = 2 << 20;

  private static final String LOG_LEVEL = "-Dorg.slf4j.simpleLogger.";

  private final Path directory;
  private final Path settings;
  private final String address;
  private final String clusterId = Uuid.randomUuid().toString();
  private ChildJvm jvm;

  /** Returns when the broker serves. */
  public Broker(Path directory) throws IOException, InterruptedException {
    this.directory = directory;
    String controller;
    try (var first = freePort();
        var second = freePort()) {
      address = "127.0.0.1:" + first.getLocalPort();
      controller = "127.0.0.1:" + second.getLocalPort();
    }
    var properties = new Properties();
    properties.put("process.roles", "broker,controller");
    properties.put("node.id", "1");
    properties.put("controller.quorum.voters", "1@" + controller);
    properties.put("controller.listener.names", "CONTROLLER");
    properties.put("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
    properties.put("log.dirs", logs().toString());
    properties.put("offsets.topic.replication.factor", "1");
    properties.put("offsets.topic.num.partitions", "1");
    properties.put("group.initial.rebalance.delay.ms", "0");
    properties.put("socket.send.buffer.bytes", Integer.toString(SOCKET_BUFFER_BYTES));
    properties.put("socket.receive.buffer.bytes", Integer.toString(SOCKET_BUFFER_BYTES));
    properties.put("log.cleaner.threads", "2");
    properties.put("log.cleaner.backoff.ms", "200");
    // Deleted rounds leave the page cache before the next one starts.
    properties.put("log.initial.task.delay.ms", "0");
    properties.put("log.segment.delete.delay.ms", "200");
    settings = directory.resolve("server.properties");
    try (var out = Files.newBufferedWriter(settings)) {
      properties.store(out, null);
    }
    jvm = launch();
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private ChildJvm launch() throws IOException, InterruptedException {
    var flags =
        List.of(
            "-Xms2g",
            "-Xmx2g",
            LOG_LEVEL + "defaultLogLevel=error",
            LOG_LEVEL + "log.kafka.server.KafkaRaftServer=info",
            LOG_LEVEL + "log.org.apache.kafka.storage.internals.log.Cleaner=info",
            LOG_LEVEL + "log.org.apache.kafka.storage.internals.log.LogCleaner=info",
            LOG_LEVEL + "log.org.apache.kafka.storage.internals.log.LogCleaner$CleanerThread=info");
    var child = new ChildJvm(flags, KafkaMain.class, settings.toString(), clusterId);
    child.await("Kafka Server started");
    return child;
  }

  public void restart() throws IOException, InterruptedException {
    jvm.stop();
    jvm = launch();
  }

  public ChildJvm jvm() {
    return jvm;
  }

  public Map<String, Object> clientSettings() {
    return Map.of(
        "bootstrap.servers", address,
        "send.buffer.bytes", SOCKET_BUFFER_BYTES,
        "receive.buffer.bytes", SOCKET_BUFFER_BYTES,
        "enable.metrics.push", false);
  }

  Path logs() {
    return directory.resolve("logs");
  }

  @Override
  public void close() throws IOException {
    jvm.close();
    Utils.delete(directory.toFile());
  }
}
