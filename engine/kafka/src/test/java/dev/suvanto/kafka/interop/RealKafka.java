package dev.suvanto.kafka.interop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/**
 * A Kafka broker in a process of its own on loopback, with Suvanto's defaults where they differ.
 */
public final class RealKafka implements AutoCloseable {
  private final String address;
  private final Program process;

  /** Each setting is a line of the broker's properties, and wins over these. */
  public RealKafka(Path scratch, String... more) throws IOException {
    var addresses = Program.freeAddresses(2);
    address = addresses.get(0);
    var settings =
        """
        node.id=1
        process.roles=broker,controller
        listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@%2$s
        log.dirs=%3$s
        log.retention.ms=-1
        log.roll.ms=9223372036854775807
        log.cleaner.backoff.ms=86400000
        auto.create.topics.enable=false
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        """
            .formatted(address, addresses.get(1), scratch.resolve("kafka"));
    var file =
        Files.writeString(scratch.resolve("server.properties"), settings + String.join("\n", more));
    process = new Program(scratch, "", Program.java(getClass().getName(), file.toString()));
    process.awaitSaying("Kafka Server started");
  }

  public static void main(String[] arguments) {
    System.setProperty("org.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer", "info");
    String[] format = {"format", "-t", Uuid.randomUuid().toString(), "-c", arguments[0]};
    StorageTool.execute(format, System.out);
    Kafka.main(arguments);
  }

  public String address() {
    return address;
  }

  @Override
  public void close() {
    process.close();
  }
}
