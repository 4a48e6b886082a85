package dev.suvanto.engine.consumer;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tickets that a stream's thread has made and no turn has seen yet.
 *
 * <p>A turn for each entry, and another when it is finished, would cost more than the stream does.
 * So tickets wait here, and most are finished before they are booked. Every step books them first,
 * and so sees them all. The stream asks for a step only when many wait, or when no look at the
 * subscription is due that would find them.
 */
final class Unbooked<T extends Unbooked.Link> {
  private static final int MOST_WAITING = 256;

  /** A place in the queue. */
  static class Link {
    private static final AtomicIntegerFieldUpdater<Link> STATE =
        AtomicIntegerFieldUpdater.newUpdater(Link.class, "state");
    private static final AtomicReferenceFieldUpdater<Link, @Nullable Link> NEXT =
        AtomicReferenceFieldUpdater.newUpdater(Link.class, Link.class, "next");
    private static final int WAITING = 0;
    private static final int FINISHED = 1;
    private static final int BOOKED = 2;

    private volatile @Nullable Link next;
    private volatile int state;

    /** Leaves the finishing to the booking, unless that is past. For any thread. */
    final boolean finishEarly() {
      return STATE.compareAndSet(this, WAITING, FINISHED);
    }

    /** In a turn: ends the time for {@link #finishEarly}, and says whether that was called. */
    final boolean wasFinishedEarly() {
      return state == FINISHED || !STATE.compareAndSet(this, WAITING, BOOKED);
    }
  }

  private final Consumer<T> booking;
  private volatile boolean lookIsDue;

  /** Changed only in turns. */
  private Link lastBooked = new Link();

  // For the stream's thread.
  private Link lastAdded = lastBooked;
  private int added;

  /** {@code booking} must see to it that the subscription is looked at. */
  Unbooked(Consumer<T> booking) {
    this.booking = booking;
  }

  /** For the stream's thread. Says whether a step has to be taken now. */
  boolean add(T ticket) {
    lastAdded.next = ticket;
    lastAdded = ticket;
    return ++added % MOST_WAITING == 0 || !lookIsDue;
  }

  @SuppressWarnings("unchecked") // Only the first link was not added.
  void book() {
    if (lastBooked.next != null) {
      lookIsDue = true;
    }
    for (var link = lastBooked.next; link != null; link = link.next) {
      // A receipt that somebody keeps must not keep all later ones.
      Link.NEXT.lazySet(lastBooked, null);
      lastBooked = link;
      booking.accept((T) link);
    }
  }

  /** In a turn: the look is over, and another comes only if something is booked. */
  void onLookedAt() {
    lookIsDue = false;
    book();
  }
}
