package dev.suvanto.testkit;

import dev.suvanto.Suvanto;
import dev.suvanto.kafka.KafkaListener;
import java.util.concurrent.CompletionStage;

/** One address for Kafka's clients through an engine's lives. Only this class needs that module. */
final class KafkaPort {
  private KafkaListener listener;

  KafkaPort(Suvanto engine) {
    listener = listen(engine, "127.0.0.1:0");
  }

  private static KafkaListener listen(Suvanto engine, String address) {
    return KafkaListener.of(engine).orElseGet(() -> KafkaListener.start(engine, address));
  }

  String address() {
    return listener.bootstrapServers();
  }

  CompletionStage<Void> close() {
    return listener.close();
  }

  void reopen(Suvanto nextLife) {
    listener = listen(nextLife, address());
  }
}
