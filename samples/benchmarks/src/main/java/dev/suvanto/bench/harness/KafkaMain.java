package dev.suvanto.bench.harness;

import kafka.Kafka;
import kafka.tools.StorageTool;

/**
 * Formats a broker's directory if it is new and starts the broker, in one JVM to save it a start.
 */
public final class KafkaMain {
  private KafkaMain() {}

  public static void main(String[] arguments) {
    String[] format = {"format", "--ignore-formatted", "-t", arguments[1], "-c", arguments[0]};
    StorageTool.execute(format, System.out);
    Kafka.main(new String[] {arguments[0]});
  }
}
