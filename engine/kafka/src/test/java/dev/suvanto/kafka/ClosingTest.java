package dev.suvanto.kafka;

import static dev.suvanto.kafka.Served.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.junit.jupiter.api.Test;

class ClosingTest {
  /** A connection that is left open keeps its client from turning to another node. */
  @Test
  void aListenerThatClosesWhileBusyEndsEveryConnection() throws IOException {
    var request = RawClient.frame(new ApiVersionsRequestData(), 0, 1);
    var burst = new ByteArrayOutputStream();
    for (int i = 0; i < 1_000; i++) {
      burst.write(request);
    }
    try (var served = new Served()) {
      for (int round = 0; round < 30; round++) {
        var listener = KafkaListener.of(served.engine()).orElseThrow();
        try (var idle = new RawClient(served.address());
            var busy = new RawClient(served.address())) {
          idle.write(request);
          assertThat(idle.isAnswered()).isTrue();
          busy.write(burst.toByteArray());
          assertThat(busy.isAnswered()).isTrue();

          await(listener.close());

          assertThat(idle.isAnswered()).isFalse();
        }
        KafkaListener.start(served.engine(), "127.0.0.1:0");
      }
    }
  }
}
