package dev.suvanto.testkit.history;

/** Finds the first of a row of numbers, from some place on, that passes a bound, in log time. */
final class Maxima {
  private final int leaves;
  private final int[] tree;

  Maxima(int[] row) {
    leaves = Integer.highestOneBit(Math.max(1, row.length)) * 2;
    tree = new int[2 * leaves];
    System.arraycopy(row, 0, tree, leaves, row.length);
    for (int node = leaves - 1; node > 0; node--) {
      tree[node] = Math.max(tree[2 * node], tree[2 * node + 1]);
    }
  }

  /** The place, or -1. The bound is not negative. */
  int firstAbove(int bound, int from) {
    int node = leaves + from;
    while (tree[node] <= bound) {
      node++;
      if (Integer.bitCount(node) == 1) {
        return -1;
      }
      node >>= Integer.numberOfTrailingZeros(node);
    }
    while (node < leaves) {
      node = tree[2 * node] > bound ? 2 * node : 2 * node + 1;
    }
    return node - leaves;
  }
}
