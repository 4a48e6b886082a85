package dev.suvanto.actors.transaction;

import dev.suvanto.actors.stage.Clock;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Line} knows of its open transaction, beyond what is stored: whether there is one,
 * since when, and where.
 */
final class Watch {
  private final Clock clock;
  private final Map<Long, Pass> passes;
  private @Nullable Opening opening;
  private @Nullable Pass pass;

  Watch(Clock clock, Map<Long, Pass> passes) {
    this.clock = clock;
    this.passes = passes;
  }

  Optional<Opening> opening() {
    if (pass != null) {
      pass.collect().ifPresent(this::merge);
    }
    return Optional.ofNullable(opening);
  }

  /** The open transaction, which there now is. One that is known to begin is timed from now. */
  Opening open(boolean begins) {
    var known = opening().filter(open -> !(begins && open.isPresumed()));
    opening = known.orElseGet(() -> new Opening(clock));
    return opening;
  }

  /** Follows a change of the stored state, which may have ended the transaction. */
  void follow(@Nullable Holder last, @Nullable Holder next) {
    withdrawPass();
    if (next == null
        || last == null
        || next.enlisted().isEmpty()
        || !next.producer().equals(last.producer())) {
      opening = null;
    }
    if (next != null && !next.enlisted().isEmpty() && next.ending().isPresent()) {
      pass = new Pass(next, clock);
      passes.put(next.producer().producerId(), pass);
    }
  }

  void withdrawPass() {
    if (pass != null) {
      pass.withdraw();
      pass.collect().ifPresent(this::merge);
      passes.remove(pass.stamp.producerId(), pass);
      pass = null;
    }
  }

  /** The open transaction, unless it is only presumed, or else the decision being announced. */
  Optional<TransactionStatus> status(Holder holder, Optional<Ending> unannounced) {
    long timeoutMs = holder.terms().timeoutMs();
    var open = opening().filter(known -> !known.isPresumed()).orElse(null);
    if (open != null) {
      return Optional.of(
          new TransactionStatus(
              holder.id(),
              holder.producer(),
              TransactionStatus.State.OPEN,
              open.startedAtMs,
              timeoutMs,
              open.participants()));
    }
    return unannounced.map(
        ending ->
            new TransactionStatus(
                holder.id(),
                ending.producer(),
                ending.commit()
                    ? TransactionStatus.State.COMMITTING
                    : TransactionStatus.State.ABORTING,
                holder.changedMs(),
                timeoutMs,
                ending.participants()));
  }

  private void merge(Opening admitted) {
    if (opening == null || opening.isPresumed()) {
      opening = admitted;
    } else {
      opening.add(admitted.participants());
    }
  }
}
