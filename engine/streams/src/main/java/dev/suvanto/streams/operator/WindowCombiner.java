package dev.suvanto.streams.operator;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.window.TimeWindows;
import dev.suvanto.streams.window.Windowed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * As {@link Combiner}, for each window. It judges which records are late, since only here are they
 * still apart. A part travels as the value, with its window's bounds around it.
 */
public final class WindowCombiner<K, V, A> implements Operator.Holding {
  private record Bounds(long startMs, long endMs) {}

  private record Pane<K, A>(long startMs, long endMs, Partials<K, A> partials) {}

  private final OperatorContext context;
  private final Fold<V, A> fold;
  private final Flow<K, Windowed<A>> out;
  private final Keyless keyless;
  private final AssignedWindows assigned;
  private final long graceMs;
  private final long settledMs;
  private final Map<Bounds, Pane<K, A>> panes = new LinkedHashMap<>();

  /** The panes of the last record, which are nearly always those of the next. */
  private final List<Pane<K, A>> recent = new ArrayList<>();

  private int size;
  private long heldMs = Long.MAX_VALUE;

  public WindowCombiner(
      OperatorContext context, String name, Fold<V, A> fold, TimeWindows windows) {
    this.context = context;
    this.fold = fold;
    out = context.output(0);
    keyless = new Keyless(name);
    assigned = new AssignedWindows(windows.assigner());
    graceMs = windows.grace().toMillis();
    settledMs = context.settledMs(graceMs);
  }

  @Override
  public Flow<K, V> input(int index) {
    return (key, value, timestampMs) -> {
      if (key == null) {
        keyless.skipped(value);
      } else {
        accept(key, value, timestampMs);
      }
    };
  }

  private void accept(K key, @Nullable V value, long timestampMs) {
    long refusedMs = Math.max(settledMs, EventTimes.before(context.streamTimeMs(), graceMs));
    int count = assigned.at(timestampMs);
    int open = 0;
    for (int i = 0; i < count; i++) {
      if (assigned.endMs(i) > refusedMs) {
        heldMs = Math.min(heldMs, timestampMs);
        var pane = pane(open++, assigned.startMs(i), assigned.endMs(i));
        size += pane.partials().add(key, value, timestampMs, fold) ? 1 : 0;
      }
    }
    if (open < count) {
      context.late(key, value, timestampMs);
    }
    if (size >= Partials.LIMIT) {
      flush();
    }
  }

  private Pane<K, A> pane(int index, long startMs, long endMs) {
    Pane<K, A> pane = index < recent.size() ? recent.get(index) : null;
    if (pane == null || pane.startMs() != startMs || pane.endMs() != endMs) {
      pane =
          panes.computeIfAbsent(
              new Bounds(startMs, endMs), bounds -> new Pane<>(startMs, endMs, new Partials<>()));
      if (index < recent.size()) {
        recent.set(index, pane);
      } else {
        recent.add(pane);
      }
    }
    return pane;
  }

  @Override
  public void flush() {
    for (var pane : panes.values()) {
      pane.partials()
          .drain(
              (key, part, timestampMs) ->
                  out.accept(
                      key,
                      new Windowed<>(requireNonNull(part), pane.startMs(), pane.endMs()),
                      timestampMs));
    }
    panes.clear();
    recent.clear();
    size = 0;
    heldMs = Long.MAX_VALUE;
  }

  @Override
  public long end(long watermarkMs) {
    flush();
    long finalMs = watermarkMs;
    for (int i = 0, count = watermarkMs < 0 ? 0 : assigned.at(watermarkMs); i < count; i++) {
      finalMs = Math.max(finalMs, assigned.endMs(i) + graceMs);
    }
    return finalMs;
  }

  @Override
  public long heldMs() {
    return heldMs;
  }
}
