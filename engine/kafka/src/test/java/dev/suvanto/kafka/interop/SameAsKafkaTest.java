package dev.suvanto.kafka.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.kafka.Served;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Seeded scripts give the same results and error codes here and on Kafka. */
@Tag("integration")
class SameAsKafkaTest {
  private static final int SEEDS = Integer.getInteger("seeds", 6);
  private static final int STEPS = 300;

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void transcriptsAreEqual(@TempDir Path scratch) throws Exception {
    var all = new ArrayList<String>();
    try (var served = new Served();
        var kafka = new RealKafka(scratch);
        var ours = new Conversation(served.address());
        var theirs = new Conversation(kafka.address())) {
      for (int seed = 1; seed <= SEEDS; seed++) {
        var expected = Script.run(theirs, seed, STEPS);
        var actual = Script.run(ours, seed, STEPS);

        for (int line = 0; line < expected.size(); line++) {
          assertThat(actual.get(line))
              .as("seed %s, line %s", seed, line)
              .isEqualTo(expected.get(line));
        }
        all.addAll(expected);
      }
    }
    assertThat(String.join("\n", all))
        .contains(
            "aborted",
            "marker 1",
            "PRODUCER_FENCED",
            "OUT_OF_ORDER_SEQUENCE_NUMBER",
            "OFFSET_OUT_OF_RANGE",
            "INVALID_CONFIG");
  }
}
