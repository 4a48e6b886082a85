package dev.suvanto.persistence.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class KeyTableTest {
  @Property(tries = 40, seed = "1")
  void actsAsAMapOfTheKeysThatItAdmitsAndStaysInItsBudget(
      @ForAll long seed, @ForAll @IntRange(min = 128, max = 100_000) int budgetBytes) {
    var random = new SplittableRandom(seed);
    var table = new KeyTable(budgetBytes, seed);
    var model = new HashMap<ByteBuffer, Long>();
    boolean refused = false;

    for (long number = 0; number < 2_000; number++) {
      // Mostly zeros, so that many keys differ only in their length.
      byte[] key = new byte[random.nextInt(26)];
      if (key.length > 0) {
        key[random.nextInt(key.length)] = (byte) random.nextInt(-1, 2);
      }
      long answer = put(table, key, number);

      Long previous = model.get(ByteBuffer.wrap(key));
      refused |= answer == KeyTable.REFUSED;
      assertThat(answer)
          .isEqualTo(previous != null ? previous : refused ? KeyTable.REFUSED : KeyTable.ADDED);
      if (answer != KeyTable.REFUSED) {
        model.put(ByteBuffer.wrap(key), number);
      }
    }

    assertThat(table.sizeBytes()).isLessThanOrEqualTo(budgetBytes);
    assertThat(model).hasSizeGreaterThanOrEqualTo(Math.min(budgetBytes / 200, 300));
  }

  @Example
  void keysWhoseHashesCollideStayApart() {
    var table = new KeyTable(64 << 20, 1);
    var hashTops = new HashSet<Long>();
    int added = 0;

    for (int i = 0; i < 300_000; i++) {
      byte[] key = ("customer-" + (1_000_000 + i)).getBytes(UTF_8);
      hashTops.add(table.hash(key, 0, key.length) >>> Integer.SIZE);
      added += put(table, key, i) == KeyTable.ADDED ? 1 : 0;
    }

    assertThat(hashTops.size()).as("some stored hashes collide").isLessThan(300_000);
    assertThat(added).isEqualTo(300_000);
  }

  @Example
  void aKeyLargerThanTheBudgetIsAdmittedWhenItComesFirst() {
    var table = new KeyTable(100, 1);

    assertThat(put(table, new byte[1_000], 0)).isEqualTo(KeyTable.ADDED);
    assertThat(put(table, new byte[999], 1)).isEqualTo(KeyTable.REFUSED);
    assertThat(put(table, new byte[1_000], 2)).isZero();
  }

  private static long put(KeyTable table, byte[] key, long number) {
    byte[] padded = new byte[key.length + 2];
    padded[0] = (byte) number;
    padded[key.length + 1] = (byte) number;
    System.arraycopy(key, 0, padded, 1, key.length);
    return table.put(table.hash(padded, 1, key.length), padded, 1, key.length, number);
  }
}
