package dev.suvanto.engine.consumer;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Entry;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.PartitionActivity;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.stage.Lane;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a {@link Destination}. The subscription's worker prepares a portion of a run and issues a
 * ticket for it, and the partition's writer stores it while the next is being prepared.
 *
 * <p>A portion that holds an unfit entry is returned, with any that followed it, and the partition
 * is read again in portions of half the size. So the entries before it get stored, and in the end
 * it fails alone. Then it is read once more, only to fail the run, which applies the error policy.
 * Each success doubles the size again.
 */
final class DestinationTarget<K, V> implements Target<K, V> {
  private static final int MAX_PORTION_ENTRIES = 10_000;
  private static final int MAX_PORTION_BYTES = 4 << 20;
  private static final int LEAST_FETCH_BYTES = 1 << 20;
  private static final int PORTIONS_PER_WRITER = 2;

  /** An entry that has failed alone. The time tells it from another after a cut. */
  private record Culprit(long offset, long timestampMs, Destination.Unfit why) {}

  /** One partition's way out. */
  private static final class Channel<K, V> {
    final Destination.Outlet<K, V> outlet;
    final Worker writer;
    volatile int portionEntries = MAX_PORTION_ENTRIES;
    volatile @Nullable Culprit culprit;

    /** Set from a failed write until the partition has fallen back, so that none overtakes it. */
    volatile boolean broken;

    Channel(Destination.Outlet<K, V> outlet, Worker writer) {
      this.outlet = outlet;
      this.writer = writer;
    }
  }

  private final Session<K, V> session;
  private final Destination<K, V> destination;
  private final List<Worker> writers;

  // Changed only in turns.
  private final Map<Feed<K, V>, Channel<K, V>> channels = new WeakHashMap<>();
  private final Set<Ticket<K, V>> writing = new HashSet<>();
  private int claims;

  private volatile boolean failed;

  DestinationTarget(Session<K, V> session, Destination<K, V> destination, int writerCount) {
    this.session = session;
    this.destination = destination;
    var threads = session.consumers.engine().stage().executor(Lane.HANDLER);
    writers = Stream.generate(() -> new Worker(threads)).limit(writerCount).toList();
  }

  @Override
  public CompletionStage<Optional<LogPosition>> claim(Feed<K, V> feed) {
    var writer = writers.get(claims++ % writers.size());
    var found = new CompletableFuture<Optional<LogPosition>>();
    session.turns.after(
        CompletableFuture.supplyAsync(() -> destination.claim(feed.id), writer),
        outlet -> {
          channels.put(feed, new Channel<>(outlet, writer));
          found.complete(outlet.found());
        },
        found::completeExceptionally);
    return found;
  }

  /** No portion spans runs, and each costs its destination a transaction. */
  @Override
  public long fetchBytes(long usual) {
    return Math.max(usual, LEAST_FETCH_BYTES);
  }

  /** A dead letter on its way holds the partition up, or the position could pass it. */
  @Override
  public long room(Feed<K, V> feed) {
    return feed.tickets.size() < PORTIONS_PER_WRITER && writing.containsAll(feed.tickets)
        ? channel(feed).portionEntries
        : 0;
  }

  @Override
  public boolean full() {
    return writing.size() >= PORTIONS_PER_WRITER * writers.size();
  }

  @Override
  public PartitionActivity.Kind kind() {
    return PartitionActivity.Kind.DESTINATION;
  }

  @Override
  public void take(Run<K, V> run) {
    var channel = channel(run.feed);
    if (run.feed.tickets.isEmpty()) {
      channel.broken = false;
    }
    var culprit = channel.broken ? null : channel.culprit;
    if (culprit != null) {
      channel.culprit = null;
    }
    session.worker.execute(() -> read(run, channel, culprit));
  }

  private Channel<K, V> channel(Feed<K, V> feed) {
    return requireNonNull(channels.get(feed));
  }

  private void read(Run<K, V> run, Channel<K, V> channel, @Nullable Culprit culprit) {
    var entries = new ArrayList<Entry<K, V>>();
    try {
      for (long bytes = 0; bytes < MAX_PORTION_BYTES && run.next(); ) {
        var entry = run.entry();
        if (culprit != null
            && entries.isEmpty()
            && entry.offset() == culprit.offset()
            && entry.timestampMs() == culprit.timestampMs()) {
          throw culprit.why();
        }
        entries.add(entry);
        bytes += Math.max(0, run.record().keyLength()) + Math.max(0, run.record().valueLength());
      }
    } catch (Throwable failure) {
      run.fail(failure);
      return;
    }
    run.pass();
    var ticket = run.deferPassed();
    var write = prepare(channel, entries, run.log);
    session.turns.execute(
        () -> {
          session.dispatcher.issue(ticket);
          writing.add(ticket);
          channel.writer.execute(() -> store(channel, write, entries, ticket));
        });
    run.giveBack();
  }

  /** A failure waits for its place among the writes. */
  private Destination.Write prepare(
      Channel<K, V> channel, List<Entry<K, V>> entries, PartitionStatus log) {
    try {
      return channel.outlet.prepare(entries, log);
    } catch (Throwable failure) {
      return after -> {
        throw new CompletionException(failure);
      };
    }
  }

  private void store(
      Channel<K, V> channel,
      Destination.Write write,
      List<Entry<K, V>> entries,
      Ticket<K, V> ticket) {
    boolean stored = !failed && !channel.broken && attempt(channel, write, entries, ticket.after);
    session.turns.execute(
        () -> {
          writing.remove(ticket);
          session.dispatcher.close(ticket, stored);
        });
  }

  private boolean attempt(
      Channel<K, V> channel,
      Destination.Write write,
      List<Entry<K, V>> entries,
      LogPosition after) {
    try {
      write.store(after);
      channel.portionEntries = Math.min(2 * channel.portionEntries, MAX_PORTION_ENTRIES);
      return true;
    } catch (Throwable failure) {
      channel.broken = true;
      if (Fault.unwrap(failure) instanceof Destination.Unfit unfit && !entries.isEmpty()) {
        channel.portionEntries = Math.max(1, entries.size() / 2);
        if (entries.size() == 1) {
          var entry = entries.get(0);
          channel.culprit = new Culprit(entry.offset(), entry.timestampMs(), unfit);
        }
      } else {
        failed = true;
        session.turns.execute(() -> session.drain(Fault.unwrap(failure)));
      }
      return false;
    }
  }
}
