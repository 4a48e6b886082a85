package dev.suvanto.testkit.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.suvanto.Entry;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ChoicesTest {
  private static final int DRAWS = 100_000;

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void keysComeInTheirStatedShares() {
    assertThat(shares(Keys.uniform(4), 4))
        .containsExactly(new double[] {.25, .25, .25, .25}, within(.01));
    assertThat(shares(Keys.zipf(4, 1), 4))
        .containsExactly(new double[] {.48, .24, .16, .12}, within(.01));
    assertThat(shares(Keys.hot(4, 1, .7), 4))
        .containsExactly(new double[] {.7, .1, .1, .1}, within(.01));
  }

  @Test
  void sizesIncludeBothEndsAndMix() {
    var sizes = Sizes.between(1, 3).mixedWith(Sizes.fixed(9), 0.1);

    assertThat(IntStream.range(0, 1000).map(draw -> sizes.nextBytes(random)))
        .containsOnly(1, 2, 3, 9);
  }

  @Test
  void ratesKeepTheirPace() {
    assertThat(LongStream.range(0, 4).map(Rate.steady(3)::dueMs))
        .containsExactly(0L, 333L, 666L, 1000L);
    assertThat(LongStream.range(0, 5).map(Rate.bursts(2, Duration.ofSeconds(1))::dueMs))
        .containsExactly(0L, 0L, 1000L, 1000L, 2000L);
  }

  @Test
  void aRecordNamesItsWriteUnlessAnyOfItIsAltered() {
    var value = Objects.requireNonNull(Stamp.record(7, "k", 50, 40).value());
    var headers = Stamp.tombstone(8, "k", 50).headers();

    assertThat(Stamp.writeOf(new Entry<>("t", 0, 0, 50, "k", value, List.of()))).isEqualTo(7);
    assertThat(Stamp.writeOf(new Entry<>("t", 0, 0, 50, "k", null, headers))).isEqualTo(8);
    assertThat(Stamp.writeOf(new Entry<>("t", 0, 0, 51, "k", value, List.of())))
        .isEqualTo(Stamp.ALTERED);
    for (int i = 0; i < value.length; i++) {
      var altered = value.clone();
      altered[i] ^= 1;
      assertThat(Stamp.writeOf(altered)).isEqualTo(Stamp.ALTERED);
    }
  }

  @Test
  void nonsenseIsRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Keys.hot(3, 3, 0.5))
        .withMessageContaining("hot keys");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Keys.zipf(3, Double.NaN))
        .withMessageContaining("exponent");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rate.steady(0))
        .withMessageContaining("per second");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Writer.to("t").deletes(2))
        .withMessageContaining("deletes");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                Consumer.reader("t").joinsAt(Duration.ofSeconds(2)).leavesAt(Duration.ofSeconds(1)))
        .withMessageContaining("start to its fate");
  }

  private double[] shares(Keys keys, int count) {
    var shares = new double[count];
    for (int i = 0; i < DRAWS; i++) {
      shares[keys.next(random)] += 1.0 / DRAWS;
    }
    return shares;
  }
}
