package dev.suvanto.bench.harness;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;

/** A real Kafka broker in KRaft mode, in a JVM of its own on loopback, tuned in its favour. */
public final class Broker implements AutoCloseable {
  static final int SOCKET_BUFFER_BYTES = 2 << 20;

  private static final String STARTED = "Kafka Server started";
  private static final String LOG_LEVEL = "-Dorg.slf4j.simpleLogger.";

  private final Path directory;
  private final Path settings;
  private final String clusterId;
  private ChildJvm jvm;

  /** Starts the process. {@code identity} says which node of which cluster it is. */
  private Broker(Path directory, String clusterId, Map<String, String> identity)
      throws IOException {
    this.directory = directory;
    this.clusterId = clusterId;
    var properties = new Properties();
    properties.putAll(identity);
    properties.put("process.roles", "broker,controller");
    properties.put("controller.listener.names", "CONTROLLER");
    properties.put("log.dirs", logs().toString());
    properties.put("offsets.topic.replication.factor", "1");
    properties.put("offsets.topic.num.partitions", "1");
    properties.putIfAbsent("group.initial.rebalance.delay.ms", "0");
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

  /** Starts a broker at each address, and returns when all of them serve. */
  static List<Broker> start(Method method, List<String> addresses, Map<String, String> settings)
      throws IOException, InterruptedException {
    var clusterId = Uuid.randomUuid().toString();
    var controllers = Loopback.freeAddresses(addresses.size());
    var voters =
        IntStream.range(0, addresses.size())
            .mapToObj(id -> id + "@" + controllers.get(id))
            .collect(joining(","));
    var brokers = new ArrayList<Broker>();
    for (int id = 0; id < addresses.size(); id++) {
      var identity = new HashMap<>(settings);
      identity.put("node.id", Integer.toString(id));
      identity.put("controller.quorum.voters", voters);
      identity.put(
          "listeners", "PLAINTEXT://" + addresses.get(id) + ",CONTROLLER://" + controllers.get(id));
      brokers.add(new Broker(method.newDirectory(), clusterId, identity));
    }
    for (var broker : brokers) {
      broker.jvm.await(STARTED);
    }
    return brokers;
  }

  private ChildJvm launch() throws IOException {
    var flags =
        List.of(
            "-Xms2g",
            "-Xmx2g",
            LOG_LEVEL + "defaultLogLevel=error",
            LOG_LEVEL + "log.kafka.server.KafkaRaftServer=info",
            LOG_LEVEL + "log.org.apache.kafka.storage.internals.log.Cleaner=info",
            LOG_LEVEL + "log.org.apache.kafka.storage.internals.log.LogCleaner=info",
            LOG_LEVEL + "log.org.apache.kafka.storage.internals.log.LogCleaner$CleanerThread=info");
    return new ChildJvm(flags, KafkaMain.class, settings.toString(), clusterId);
  }

  /** Stops it in good order, unless it has been killed, and returns when it serves again. */
  public void restart() throws IOException, InterruptedException {
    jvm.stop();
    jvm = launch();
    jvm.await(STARTED);
  }

  public ChildJvm jvm() {
    return jvm;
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
