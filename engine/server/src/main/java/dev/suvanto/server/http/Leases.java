package dev.suvanto.server.http;

import dev.suvanto.RefusedException;
import dev.suvanto.server.api.Problem;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorSystem;

/** A limited number of things that clients hold by id, and lose by falling silent. Thread-safe. */
final class Leases<T> {
  private final class Lease {
    final T held;
    final Visit<?> opening;
    long heardNanos = System.nanoTime();

    Lease(T held, Visit<?> opening) {
      this.opening = opening;
      this.held = held;
    }
  }

  private final String noun;
  private final int limit;
  private final Duration term;
  private final Consumer<T> onLost;
  private final Map<String, Lease> leases = new HashMap<>();

  Leases(ActorSystem system, String noun, int limit, Duration term, Consumer<T> onLost) {
    this.noun = noun;
    this.limit = limit;
    this.term = term;
    this.onLost = onLost;
    Duration interval = term.dividedBy(4);
    system
        .scheduler()
        .scheduleWithFixedDelay(interval, interval, this::expire, system.dispatcher());
  }

  Duration term() {
    return term;
  }

  /** Makes the thing only if there is room for it, and gives an id that cannot be guessed. */
  synchronized String add(Visit<?> opening, Supplier<T> make) {
    if (leases.size() >= limit) {
      throw new RefusedException(
          RefusedException.Reason.UNAVAILABLE,
          "The server has %d open %ss, which is its limit. Try later, or raise suvanto.http.max-%ss."
              .formatted(limit, noun, noun));
    }
    String id = UUID.randomUUID().toString();
    leases.put(id, new Lease(make.get(), opening));
    return id;
  }

  /** The visit's subject is the id. Only the opener is served, while it has the right to open. */
  synchronized T renew(Visit<?> visit) {
    Lease lease = leases.get(visit.subject());
    if (lease == null || !lease.opening.caller().principal().equals(visit.caller().principal())) {
      throw new Problem.GoneException(
          "The server has closed this %s, as it does when it stops or hears nothing for %d s."
              .formatted(noun, term.toSeconds()));
    }
    lease.opening.check(visit.caller());
    lease.heardNanos = System.nanoTime();
    return lease.held;
  }

  synchronized T remove(Visit<?> visit) {
    T held = renew(visit);
    leases.remove(visit.subject());
    return held;
  }

  void revokeAll() {
    revoke(lease -> true);
  }

  private void expire() {
    revoke(lease -> System.nanoTime() - lease.heardNanos > term.toNanos());
  }

  private synchronized void revoke(Predicate<Lease> due) {
    for (Iterator<Lease> each = leases.values().iterator(); each.hasNext(); ) {
      Lease lease = each.next();
      if (due.test(lease)) {
        each.remove();
        onLost.accept(lease.held);
      }
    }
  }
}
