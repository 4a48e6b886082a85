package dev.suvanto.bench.harness;

/** What a figure counts, and which way is better. */
public enum Unit {
  RECORDS_PER_SECOND("records/s", true),
  READS_PER_SECOND("reads/s", true),
  TRANSACTIONS_PER_SECOND("transactions/s", true),
  MICROSECONDS("us", false),
  MILLISECONDS("ms", false),
  MEGABYTES("MB", false),
  TIMES("times", false),
  PERCENT_OF_A_CORE("% of a core", false);

  private final String label;
  private final boolean moreIsBetter;

  Unit(String label, boolean moreIsBetter) {
    this.label = label;
    this.moreIsBetter = moreIsBetter;
  }

  public String label() {
    return label;
  }

  /** Above 1 where Suvanto is better. */
  public double advantage(double suvanto, double peer) {
    return moreIsBetter ? suvanto / peer : peer / suvanto;
  }
}
