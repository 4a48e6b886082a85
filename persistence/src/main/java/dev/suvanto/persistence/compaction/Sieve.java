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
  /** How many offers go to the table together, so that their cache misses overlap. */
  private static final int GROUP = 128;

  private final int budgetBytes;
  private final RandomGenerator seeds;
  private final Spill spill;
  private final BitSet superseded = new BitSet();
  private KeyTable table;
  private Spill.@Nullable Pile pile;
  private long historyStartMs = Long.MIN_VALUE;

  private final long[] hashes = new long[GROUP];
  private final int[] keyStarts = new int[GROUP];
  private final int[] keyLengths = new int[GROUP];
  private final long[] numbers = new long[GROUP];
  private final long[] timestampsMs = new long[GROUP];
  private byte[] groupData = new byte[0];
  private int grouped;

  Sieve(int budgetBytes, RandomGenerator seeds, Spill.Scratch scratch) {
    this.budgetBytes = budgetBytes;
    this.seeds = seeds;
    spill = new Spill(scratch);
    table = new KeyTable(budgetBytes, seeds.nextLong());
  }

  /** The array must not change afterwards. */
  void offer(byte[] data, int keyStart, int keyLength, long number, long timestampMs)
      throws IOException {
    if (data != groupData || grouped == GROUP) {
      sift();
      groupData = data;
    }
    hashes[grouped] = table.hash(data, keyStart, keyLength);
    keyStarts[grouped] = keyStart;
    keyLengths[grouped] = keyLength;
    numbers[grouped] = number;
    timestampsMs[grouped] = timestampMs;
    grouped++;
  }

  private void sift() throws IOException {
    table.prefetch(hashes, grouped);
    for (int i = 0; i < grouped; i++) {
      long previous = table.put(hashes[i], groupData, keyStarts[i], keyLengths[i], numbers[i]);
      if (previous == KeyTable.REFUSED) {
        spill.add(hashes[i], groupData, keyStarts[i], keyLengths[i], numbers[i], timestampsMs[i]);
      } else if (previous != KeyTable.ADDED) {
        superseded.set(previous);
        historyStartMs = Math.max(historyStartMs, timestampsMs[i]);
      }
    }
    grouped = 0;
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
    sift();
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
