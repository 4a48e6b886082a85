package dev.suvanto.streams.operator;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowStore;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.window.TimeWindows;
import dev.suvanto.streams.window.Windowed;

/** Aggregates in windows that depend on time alone. */
public final class TimeWindowAggregate<K, A> extends WindowAggregate<K, A, WindowStore<K, A>> {
  private final AssignedWindows assigned;
  private final AssignedWindows oldest;
  private final boolean combined;

  /**
   * Starts at the task's last commit.
   *
   * @param combined whether the input is that of a {@link WindowCombiner}
   */
  public TimeWindowAggregate(
      OperatorContext context,
      StoreSpec<WindowStore<K, A>> spec,
      Folding<A> folding,
      TimeWindows windows,
      boolean combined) {
    super(context, spec, folding, 0, windows.grace(), windows.keep().toMillis());
    this.combined = combined;
    assigned = new AssignedWindows(windows.assigner());
    oldest = new AssignedWindows(windows.assigner());
  }

  @Override
  public Flow<K, ?> input(int index) {
    return combined ? partials(folding.fold(index)) : records(folding.fold(index));
  }

  private Flow<K, Object> records(Fold<Object, A> fold) {
    return (key, value, timestampMs) -> {
      if (key == null) {
        keyless.skipped(value);
        return;
      }
      long refusedMs = refusedMs();
      boolean late = false;
      for (int i = 0, count = assigned.at(timestampMs); i < count; i++) {
        if (assigned.endMs(i) > refusedMs) {
          add(store.slot(key, assigned.startMs(i), assigned.endMs(i)), fold, value, timestampMs);
        } else {
          late = true;
        }
      }
      if (late) {
        context.late(key, value, timestampMs);
      }
    };
  }

  /** The combiner has judged the records. A part is late only if its input was taken for idle. */
  private Flow<K, Windowed<A>> partials(Fold<Object, A> merge) {
    return (key, part, timestampMs) -> {
      if (requireNonNull(part).endMs() > closedMs()) {
        var slot = store.slot(requireNonNull(key), part.startMs(), part.endMs());
        add(slot, merge, part.key(), timestampMs);
      } else {
        context.late(key, part, timestampMs);
      }
    };
  }

  @Override
  long earliestResultMs(long closedEndMs) {
    return oldest.at(closedEndMs) == 0 ? closedEndMs : oldest.startMs(0);
  }
}
