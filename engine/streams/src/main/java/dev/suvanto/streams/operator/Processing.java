package dev.suvanto.streams.operator;

import dev.suvanto.Header;
import dev.suvanto.Position;
import dev.suvanto.streams.processor.Processor;
import dev.suvanto.streams.processor.ProcessorContext;
import dev.suvanto.streams.processor.Timers;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowStore;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.topology.Spans;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a user's processor, and is its context. */
public final class Processing<K, V, L, W> implements Operator, ProcessorContext<L, W> {
  private final OperatorContext context;
  private final String name;
  private final Map<String, StoreSpec<?>> stores;
  private final boolean keepsKeys;
  private final Flow<L, W> out;
  private final List<StoredTimers<?>> eventTimers = new ArrayList<>();
  private final List<LongConsumer> punctuations = new ArrayList<>();
  private final Processor<? super K, ? super V> processor;
  private @Nullable K keyInHand;
  private long timeInHandMs;
  private long watermarkMs;

  /**
   * Makes the processor.
   *
   * @param stores by name, as the topology declares them
   */
  public Processing(
      OperatorContext context,
      String name,
      Map<String, StoreSpec<?>> stores,
      boolean keepsKeys,
      Function<ProcessorContext<L, W>, ? extends Processor<? super K, ? super V>> factory) {
    this.context = context;
    this.name = name;
    this.stores = stores;
    this.keepsKeys = keepsKeys;
    out = context.output(0);
    watermarkMs = context.watermarkMs();
    processor = factory.apply(this);
  }

  @Override
  @SuppressWarnings("NullAway") // A processor is told that it may get nulls.
  public Flow<K, V> input(int index) {
    return (key, value, timestampMs) -> {
      keyInHand = keepsKeys ? key : null;
      timeInHandMs = timestampMs;
      processor.process(key, value, timestampMs);
      fire(watermarkMs);
    };
  }

  @Override
  public void watermark(long timeMs) {
    watermarkMs = Math.max(watermarkMs, timeMs);
    fire(watermarkMs);
    for (int i = 0; i < punctuations.size(); i++) {
      punctuations.get(i).accept(watermarkMs);
    }
  }

  /** Fires the due timers of all sets, earliest first. */
  private void fire(long untilMs) {
    while (true) {
      StoredTimers<?> earliest = null;
      for (int i = 0; i < eventTimers.size(); i++) {
        var timers = eventTimers.get(i);
        if (timers.nextMs() < (earliest == null ? Long.MAX_VALUE : earliest.nextMs())) {
          earliest = timers;
        }
      }
      if (earliest == null || earliest.nextMs() > untilMs) {
        return;
      }
      earliest.fire(earliest.nextMs());
    }
  }

  @Override
  public long end(long timeMs) {
    long lastMs = eventTimers.stream().mapToLong(StoredTimers::lastMs).reduce(timeMs, Math::max);
    watermark(lastMs);
    return lastMs;
  }

  @Override
  public void close() {
    processor.close();
  }

  @Override
  public void emit(@Nullable L key, @Nullable W value) {
    emit(key, value, timeInHandMs);
  }

  @Override
  public void emit(@Nullable L key, @Nullable W value, long timestampMs) {
    if (keyInHand != null && !Objects.deepEquals(keyInHand, key)) {
      throw new IllegalArgumentException(
          ("Step '%s' emitted another key than that of its record, which later steps would look for"
                  + " in the wrong partition. Use process, not processValues.")
              .formatted(name));
    }
    out.accept(key, value, timestampMs);
  }

  @Override
  @SuppressWarnings("unchecked") // The declared spec is this one, perhaps on another backend.
  public <S> S store(StoreSpec<S> spec) {
    var declared = stores.get(spec.name());
    if (declared == null || declared.kind() != spec.kind()) {
      throw new IllegalArgumentException(
          "Step '%s' was not given the store '%s'. Pass its spec to process, after the processor."
              .formatted(name, spec.name()));
    }
    return (S) context.store(declared);
  }

  @Override
  public <T> Timers<T> eventTimers(
      StoreSpec<WindowStore<T, Long>> spec, ObjLongConsumer<T> onTimer) {
    ObjLongConsumer<T> callback =
        (key, timeMs) -> {
          betweenRecords(timeMs);
          onTimer.accept(key, timeMs);
        };
    var timers = new StoredTimers<>(store(spec), callback, () -> {});
    eventTimers.add(timers);
    return timers;
  }

  @Override
  public <T> Timers<T> wallTimers(
      StoreSpec<WindowStore<T, Long>> spec, ObjLongConsumer<T> onTimer) {
    return new WallTimers<>(store(spec), onTimer).timers;
  }

  @Override
  public void everyEventTime(Duration interval, LongConsumer callback) {
    long intervalMs = Spans.positiveMillis("An interval", interval);
    punctuations.add(
        new LongConsumer() {
          private long lastMs = watermarkMs;

          @Override
          public void accept(long timeMs) {
            if (Math.floorDiv(timeMs, intervalMs) > Math.floorDiv(lastMs, intervalMs)) {
              lastMs = timeMs;
              betweenRecords(timeMs);
              callback.accept(timeMs);
            }
          }
        });
  }

  @Override
  public void everyWallTime(Duration interval, LongConsumer callback) {
    long intervalMs = Spans.positiveMillis("An interval", interval);
    repeat(context.nowMs() + intervalMs, intervalMs, callback);
  }

  private void repeat(long dueMs, long intervalMs, LongConsumer callback) {
    context.atWallTime(
        dueMs,
        nowMs -> {
          repeat(nowMs + intervalMs - (nowMs - dueMs) % intervalMs, intervalMs, callback);
          onWallTime();
          callback.accept(nowMs);
          fire(watermarkMs);
        });
  }

  private void onWallTime() {
    betweenRecords(watermarkMs < 0 ? context.nowMs() : watermarkMs);
  }

  private void betweenRecords(long timeMs) {
    keyInHand = null;
    timeInHandMs = timeMs;
  }

  @Override
  public long watermarkMs() {
    return watermarkMs;
  }

  @Override
  public long nowMs() {
    return context.nowMs();
  }

  @Override
  public int partition() {
    return context.partition();
  }

  @Override
  public Optional<Position> position() {
    return context.position();
  }

  @Override
  public List<Header> headers() {
    return context.headers();
  }

  @Override
  public void headers(List<Header> headers) {
    context.headers(List.copyOf(headers));
  }

  @Override
  public void late(@Nullable Object key, @Nullable Object value, long timestampMs) {
    context.late(key, value, timestampMs);
  }

  @Override
  public void commitSoon() {
    context.commitSoon();
  }

  /** Keeps one of the task's wall-clock timers set, for the earliest stored one. */
  private final class WallTimers<T> {
    private final StoredTimers<T> timers;
    private OperatorContext.@Nullable Timer alarm;

    WallTimers(WindowStore<T, Long> store, ObjLongConsumer<T> onTimer) {
      timers = new StoredTimers<>(store, onTimer, this::arm);
      arm();
    }

    private void arm() {
      if (alarm != null) {
        alarm.cancel();
      }
      long dueMs = timers.nextMs();
      alarm = dueMs == Long.MAX_VALUE ? null : context.atWallTime(dueMs, this::ring);
    }

    private void ring(long nowMs) {
      onWallTime();
      try {
        timers.fire(nowMs);
      } finally {
        arm();
      }
      fire(watermarkMs);
    }
  }
}
