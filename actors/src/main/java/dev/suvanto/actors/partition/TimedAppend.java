package dev.suvanto.actors.partition;

import dev.suvanto.actors.count.Counts;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Clock;

/** Counts what becomes of one batch, and passes it on. */
final class TimedAppend implements AppendListener {
  private final AppendListener listener;
  private final Counts counts;
  private final Clock clock;
  private final long arrivedNs;

  TimedAppend(AppendListener listener, Host host) {
    this.listener = listener;
    counts = host.counts();
    clock = host.stage().clock();
    arrivedNs = clock.monotonicNs();
  }

  @Override
  public void taken() {
    listener.taken();
  }

  @Override
  public void stored(long baseOffset, int leaderEpoch) {
    counts.writes.add(clock.monotonicNs() - arrivedNs);
    listener.stored(baseOffset, leaderEpoch);
  }

  @Override
  public void failed(Fault fault) {
    counts.failedWrites.add(fault.kind());
    if (fault.kind() == Fault.Kind.DISK_FULL) {
      counts.diskFullAtMs = clock.monotonicMs();
    }
    listener.failed(fault);
  }
}
