package dev.suvanto.mirror.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.mirror.copy.Progress.Carried;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetMapTest {
  @Test
  void anOffsetInAGapBecomesThatOfTheNextRecord() {
    var map = new OffsetMap(0);
    map.add(10, 0, 3);
    map.add(20, 4, 2);

    assertThat(List.of(0L, 10L, 12L, 13L, 19L, 21L, 22L, 99L).stream().map(map::translate))
        .containsExactly(0L, 0L, 2L, 4L, 4L, 5L, 6L, 6L);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aThinnedMapSkipsNothingAndRepeatsLittle(long seed) {
    var random = new Random(seed);
    var truth = new TreeMap<Long, Long>();
    var map = new OffsetMap(0);
    long pin = 5_000;
    long source = 0;
    long target = 0;
    for (int run = 0; run < 20_000; run++) {
      source += random.nextInt(4);
      target += random.nextInt(2);
      int records = 1 + random.nextInt(5);
      map.add(source, target, records);
      for (int i = 0; i < records; i++) {
        truth.put(source++, target++);
      }
      if (run == 19_999 || random.nextInt(20) == 0) {
        map.thin(List.of(truth.floorKey(pin)));
        assertThat(map.size()).isLessThanOrEqualTo(OffsetMap.MAX_STRETCHES);
      }
    }
    var stored = new Progress(Uuid.ZERO_UUID, new OffsetAndMetadata(source), map).encode();
    var read = Progress.decode(stored).offsets();

    assertThat(stored.length).isLessThan(1_500);
    for (long offset = 0; offset < source; offset++) {
      long exact = truth.ceilingEntry(offset).getValue();
      assertThat(exact - read.translate(offset)).isBetween(0L, (source - offset) / 4);
    }
    assertThat(read.translate(truth.floorKey(pin))).isEqualTo(truth.floorEntry(pin).getValue());
    assertThat(read.translate(source)).isEqualTo(target);
  }

  @Test
  void theStoredFormsStayAsTheyAre() throws IOException {
    var map = new OffsetMap(0);
    map.add(10, 0, 3);
    map.add(200, 4, 2);
    var next = new OffsetAndMetadata(203, Optional.of(7), "");
    var progress = new Progress(new Uuid(1, 2), next, map).encode();
    var carried = new Carried(200, 4).encode();

    try (var golden = getClass().getResourceAsStream("ledger-v1.hex")) {
      assertThat(new String(golden.readAllBytes(), UTF_8).lines())
          .containsExactly(HexFormat.of().formatHex(progress), HexFormat.of().formatHex(carried));
    }
    assertThat(Progress.decode(progress).next()).isEqualTo(next);
    assertThat(Carried.decode(carried)).isEqualTo(new Carried(200, 4));
    assertThatThrownBy(() -> Progress.decode(new byte[] {2})).hasMessageContaining("version 2");
  }
}
