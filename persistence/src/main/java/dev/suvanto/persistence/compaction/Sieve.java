package dev.suvanto.persistence.compaction;

import com.carrotsearch.hppc.BitSet;
import java.io.IOException;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records that a later one of the same key supersedes.
 *
 * <p>Records are numbered in log order and offered one by one. A table holds the latest number of
 * each key, and a number that is pushed out of it is marked in a bit set. Once the table is full,
 * its keys go on as before while every other key is spilled to one of many piles, by hash. Each
 * pile then meets a new, empty table with a new hash, and spills again if it must. So the log is
 * read once however many keys it has, and only keys are written out: once for up to 64 tables'
 * worth, twice for up to 4,096.
 */
final class Sieve {
  private final int budgetBytes;
  private final RandomGenerator seeds;
  private final Spill spill;
  private final BitSet superseded = new BitSet();
  private KeyTable table;
  private Spill.@Nullable Pile pile;
  private long historyStartMs = Long.MIN_VALUE;

  Sieve(int budgetBytes, RandomGenerator seeds, Spill.Scratch scratch) {
    this.budgetBytes = budgetBytes;
    this.seeds = seeds;
    spill = new Spill(scratch);
    table = new KeyTable(budgetBytes, seeds.nextLong());
  }

  void offer(byte[] data, int keyStart, int keyLength, long number, long timestampMs)
      throws IOException {
    long hash = table.hash(data, keyStart, keyLength);
    long previous = table.put(hash, data, keyStart, keyLength, number);
    if (previous == KeyTable.REFUSED) {
      spill.add(hash, data, keyStart, keyLength, number, timestampMs);
    } else if (previous != KeyTable.ADDED) {
      superseded.set(previous);
      historyStartMs = Math.max(historyStartMs, timestampMs);
    }
  }

  /**
   * After the last offer, works through a little of what was spilled.
   *
   * @return the bytes that it read, which are none only when the sieve's answers are final
   */
  int drain() throws IOException {
    int bytes = pile == null ? 0 : pile.read(this::offer);
    if (bytes > 0) {
      return bytes;
    }
    table = new KeyTable(budgetBytes, seeds.nextLong());
    pile = spill.nextPile();
    return pile == null ? 0 : pile.read(this::offer);
  }

  boolean isSuperseded(long number) {
    return superseded.get(number);
  }

  boolean areSuperseded(long firstNumber, int count) {
    for (int i = 0; i < count; i++) {
      if (!isSuperseded(firstNumber + i)) {
        return false;
      }
    }
    return true;
  }

  /**
   * The latest timestamp of a record that superseded another, or {@code Long.MIN_VALUE}. As of any
   * earlier time, a superseded record may have been its key's value.
   */
  long historyStartMs() {
    return historyStartMs;
  }
}
