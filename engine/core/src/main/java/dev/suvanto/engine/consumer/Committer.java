package dev.suvanto.engine.consumer;

import static java.util.Objects.requireNonNull;

import dev.suvanto.RefusedException;
import dev.suvanto.Subscription;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.transaction.TransactionalProducer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits what a transforming member has made, together with its positions. Changed only in turns.
 *
 * <p>A ticket stays open until its records are committed. A transaction takes each partition's
 * tickets from the oldest up to the first that has no records yet, and begins only then. So users'
 * code never runs while readers wait for a transaction, and a refused one is simply made again from
 * the same records. One is under way at a time, and the next takes all that came meanwhile.
 */
final class Committer<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);
  private static final long MAX_TRANSACTION_BYTES = 8 << 20;
  private static final int MAX_TICKETS = 4_096;
  private static final int TRIES_WHILE_DRAINING = 5;
  private static final long FIRST_PAUSE_MS = 20;
  private static final long MAX_PAUSE_MS = 2_000;

  private final Session<K, V> session;
  private final EngineContext engine;
  private final long budgetBytes;

  /** Those that have tickets with records, in the order of their next turns. */
  private final Set<Feed<K, V>> feeds = new LinkedHashSet<>();

  private @Nullable TransactionalProducer producer;
  private long heldBytes;
  private int failures;
  private String refusal = "";

  /** Whether a transaction is under way, or the pause after one that was refused. */
  private boolean busy;

  Committer(Session<K, V> session) {
    this.session = session;
    engine = session.consumers.engine();
    budgetBytes = Math.min(MAX_TRANSACTION_BYTES, engine.producer().buffer().maxBurstBytes());
  }

  /** Takes a ticket's records, unless it has some already or has been given up. */
  void accept(Ticket<K, V> ticket, Yield made) {
    if (ticket.open() && ticket.made == null) {
      ticket.made = made;
      heldBytes += made.sizeBytes();
      feeds.add(ticket.feed);
      session.ledger.touch(ticket.feed);
    }
  }

  /** Commits a position that has moved with nothing to show for it, as past a skipped entry. */
  void catchUp(Feed<K, V> feed) {
    if (feed.hold == Feed.Hold.OWNED
        && feed.located
        && feed.tickets.isEmpty()
        && feed.moves.isEmpty()
        && !feed.next.equals(feed.committed)) {
      var ticket = new Ticket<>(feed, feed.next.offset(), 0, feed.next);
      session.dispatcher.issue(ticket);
      accept(ticket, Yield.NOTHING);
    }
  }

  /** Whether it holds a transaction's worth beside the one under way. */
  boolean isFull() {
    return isFullOfBytes() || session.dispatcher.heldTickets() >= MAX_TICKETS;
  }

  /** Why the last transaction was refused; empty if it was not. */
  String refusal() {
    return refusal;
  }

  boolean isFullOfBytes() {
    return heldBytes >= 2 * budgetBytes;
  }

  /** Begins the next transaction, if there is anything to commit. */
  void step() {
    if (busy || feeds.isEmpty()) {
      return;
    }
    var taken = new ArrayList<Ticket<K, V>>();
    var positions = new LinkedHashMap<PartitionId, LogPosition>();
    long bytes = 0;
    for (var feed : List.copyOf(feeds)) {
      for (var ticket : committable(feed)) {
        long more = requireNonNull(ticket.made).sizeBytes();
        if (!taken.isEmpty() && bytes + more > budgetBytes) {
          break;
        }
        bytes += more;
        taken.add(ticket);
        positions.put(feed.id, ticket.after);
      }
      if (positions.containsKey(feed.id)) {
        feeds.remove(feed);
        feeds.add(feed);
      }
    }
    if (!taken.isEmpty()) {
      commit(taken, positions);
    }
  }

  void close() {
    if (producer != null) {
      producer.close();
    }
  }

  /** The tickets whose turn it is. Those that can never have one are given up. */
  private List<Ticket<K, V>> committable(Feed<K, V> feed) {
    var ready = new ArrayList<Ticket<K, V>>();
    boolean broken = !feed.held();
    for (var ticket : feed.tickets) {
      broken |= ticket.state == Ticket.State.RETURNED;
      if (broken || ticket.made == null) {
        break;
      }
      ready.add(ticket);
    }
    if (ready.isEmpty() && (broken || feed.tickets.isEmpty())) {
      close(feed.tickets.stream().filter(ticket -> ticket.made != null).toList(), false);
      feeds.remove(feed);
    }
    return ready;
  }

  private void commit(List<Ticket<K, V>> tickets, Map<PartitionId, LogPosition> positions) {
    if (producer == null) {
      producer = engine.transactions().anonymous(requireNonNull(session.plan.group), true);
    }
    busy = true;
    var writer = producer;
    var staging = session.ledger.staging(positions);
    var yields = tickets.stream().map(ticket -> requireNonNull(ticket.made)).toList();
    // Copying the records takes too long for a turn, and needs no part of the session.
    var committed =
        writer
            .whenWritable()
            .thenComposeAsync(
                writable -> {
                  var transaction = writer.begin();
                  yields.forEach(made -> made.records().forEach(transaction::send));
                  transaction.stage(staging.claim(), staging.positions());
                  return transaction.commit();
                },
                engine.stage().executor(Lane.HANDLER));
    session.turns.after(committed, done -> onCommitted(tickets), why -> onFailed(tickets, why));
  }

  private void onCommitted(List<Ticket<K, V>> tickets) {
    busy = false;
    failures = 0;
    refusal = "";
    tickets.forEach(ticket -> ticket.feed.committed = ticket.after);
    close(tickets, true);
  }

  private void onFailed(List<Ticket<K, V>> tickets, Throwable why) {
    if (!(why instanceof RefusedException refused)) {
      // Only the group knows where to go on from, and it tells whoever joins next.
      session.abort(why);
      return;
    }
    failures++;
    refusal = session.plan.subject() + " cannot commit: " + refused.getMessage();
    tickets.forEach(ticket -> session.ledger.touch(ticket.feed));
    if (!mayPass(refused) || (!session.running() && failures >= TRIES_WHILE_DRAINING)) {
      busy = false;
      session.drain(refused);
      close(tickets, false);
      return;
    }
    if (Integer.bitCount(failures) == 1 && failures > 1) {
      LOG.warn("{} will try again to commit: {}", session.plan.subject(), refused.getMessage());
    }
    long pauseMs = Math.min(FIRST_PAUSE_MS << Math.min(failures - 1, 16), MAX_PAUSE_MS);
    session.clock.schedule(
        Duration.ofMillis(pauseMs), () -> session.whileRunning(() -> busy = false));
  }

  private static boolean mayPass(RefusedException refused) {
    return switch (refused.reason()) {
      case CONFLICT, UNAVAILABLE, DISK_FULL, BUFFER_FULL -> true;
      default -> false;
    };
  }

  private void close(List<Ticket<K, V>> tickets, boolean committed) {
    for (var ticket : tickets) {
      heldBytes -= requireNonNull(ticket.made).sizeBytes();
      ticket.made = null;
      session.dispatcher.close(ticket, committed);
    }
  }
}
