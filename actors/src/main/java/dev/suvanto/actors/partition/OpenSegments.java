package dev.suvanto.actors.partition;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Limits how many of a node's logs keep a segment open between appends. A log that finds no place
 * seals its segment at once, since waiting for another actor would let a burst pass the limit, and
 * the log that has been idle longest is asked to make room. Busy logs keep their places: taking
 * turns would cost every one of them a segment for each append. Thread-safe.
 */
final class OpenSegments {
  private static final long IDLE_MS = 10_000;
  private static final int FILES_PER_SEGMENT = 3;

  /** Asking for the process's limit is slow, so it is put off until this many are open. */
  private static final int LEAST_AUTOMATIC = 128;

  /** Each has two mappings or more, of the 65,530 that Linux allows a process by default. */
  private static final int MOST_AUTOMATIC = 16_384;

  private final Set<Place> held = new LinkedHashSet<>();
  private OptionalInt limit;

  /** With no limit given, segments may take half of the files that the process can open. */
  OpenSegments(OptionalInt limit) {
    this.limit = limit;
  }

  /** One log's right to an open segment. It belongs to the log's thread. */
  final class Place {
    private final Runnable askToLeave;
    private volatile long usedMs;
    private boolean taken;

    /** Guarded by the whole. */
    private boolean asked;

    /** {@code askToLeave} is run on another log's thread, and must not block. */
    Place(Runnable askToLeave) {
      this.askToLeave = askToLeave;
    }

    /** Notes an append, and tells whether the segment may stay open. */
    boolean use(long nowMs) {
      usedMs = nowMs;
      taken = taken || admit(this, nowMs);
      return taken;
    }

    /** Tells whether it was held. */
    boolean leave() {
      taken = false;
      return remove(this);
    }
  }

  private synchronized boolean admit(Place place, long nowMs) {
    if (hasRoom()) {
      place.asked = false;
      return held.add(place);
    }
    held.stream()
        .filter(other -> !other.asked && nowMs - other.usedMs >= IDLE_MS)
        .min(Comparator.comparingLong(other -> other.usedMs))
        .ifPresent(
            idlest -> {
              idlest.asked = true;
              idlest.askToLeave.run();
            });
    return false;
  }

  private synchronized boolean remove(Place place) {
    return held.remove(place);
  }

  private boolean hasRoom() {
    if (limit.isEmpty() && held.size() >= LEAST_AUTOMATIC) {
      long files =
          ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
              ? unix.getMaxFileDescriptorCount()
              : -1;
      long fitting = files < 0 ? MOST_AUTOMATIC : files / 2 / FILES_PER_SEGMENT;
      limit = OptionalInt.of((int) Math.min(MOST_AUTOMATIC, fitting));
    }
    return held.size() < limit.orElse(LEAST_AUTOMATIC);
  }
}
