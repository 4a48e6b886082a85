package dev.suvanto.testkit.workload;

import java.time.Duration;
import java.util.List;

/**
 * A client that writes to some topics in transactions, for as long as the workload lasts. An
 * immutable value. It commits without waiting for its sends. Once it is fenced it goes on trying
 * for a while and then takes its id back, so two with one id fence each other again and again.
 *
 * @param rate of transactions. One is left out while two of the client's have yet to end.
 * @param mostRecords each transaction has from one to this many
 * @param longestOpen each stays open for up to this long, mostly for far less
 */
public record TransactionalWriter(
    String id,
    List<String> topics,
    Keys keys,
    Rate rate,
    int mostRecords,
    Duration longestOpen,
    double abortShare,
    double deleteShare) {

  public TransactionalWriter {
    topics = List.copyOf(topics);
    Require.within("The number of topics", topics.size(), 1, Integer.MAX_VALUE);
    Require.within("The most records of a transaction", mostRecords, 1, Integer.MAX_VALUE - 1);
    Require.notNegative("The time that a transaction stays open", longestOpen);
    Require.share("The share of aborts", abortShare);
    Require.share("The share of deletes", deleteShare);
  }

  /** Commits ten transactions a second, of up to five records over 1,000 uniform keys. */
  public static TransactionalWriter of(String id, String... topics) {
    return new TransactionalWriter(
        id, List.of(topics), Keys.uniform(1000), Rate.steady(10), 5, Duration.ZERO, 0, 0);
  }

  public TransactionalWriter keys(Keys choice) {
    return new TransactionalWriter(
        id, topics, choice, rate, mostRecords, longestOpen, abortShare, deleteShare);
  }

  public TransactionalWriter rate(Rate pace) {
    return new TransactionalWriter(
        id, topics, keys, pace, mostRecords, longestOpen, abortShare, deleteShare);
  }

  public TransactionalWriter records(int upTo) {
    return new TransactionalWriter(
        id, topics, keys, rate, upTo, longestOpen, abortShare, deleteShare);
  }

  public TransactionalWriter staysOpen(Duration upTo) {
    return new TransactionalWriter(
        id, topics, keys, rate, mostRecords, upTo, abortShare, deleteShare);
  }

  public TransactionalWriter aborts(double share) {
    return new TransactionalWriter(
        id, topics, keys, rate, mostRecords, longestOpen, share, deleteShare);
  }

  public TransactionalWriter deletes(double share) {
    return new TransactionalWriter(
        id, topics, keys, rate, mostRecords, longestOpen, abortShare, share);
  }

  @Override
  public String toString() {
    return "transactions of '%s' on %s, open for up to %d ms"
        .formatted(id, topics, longestOpen.toMillis());
  }
}
