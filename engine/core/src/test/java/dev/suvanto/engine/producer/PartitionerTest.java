package dev.suvanto.engine.producer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.common.utils.Utils;

class PartitionerTest {
  @Example
  void hashesAKnownKey() {
    assertThat(Partitioner.murmur2("abc".getBytes(UTF_8), 0, 3)).isEqualTo(479_470_107);
  }

  @Property(seed = "1", tries = 500)
  void agreesWithKafkasClient(
      @ForAll @Size(max = 40) byte[] key, @ForAll @IntRange(min = 1, max = 1_000) int partitions) {
    byte[] padded = new byte[key.length + 5];
    System.arraycopy(key, 0, padded, 3, key.length);
    assertThat(Partitioner.partitionOf(padded, 3, key.length, partitions))
        .isEqualTo(Utils.toPositive(Utils.murmur2(key)) % partitions);
  }
}
