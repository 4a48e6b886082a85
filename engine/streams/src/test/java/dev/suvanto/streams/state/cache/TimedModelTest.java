package dev.suvanto.streams.state.cache;

import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.state.EventStore;
import dev.suvanto.streams.state.SessionStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.TimedStore;
import dev.suvanto.streams.state.WindowSlot;
import dev.suvanto.streams.state.WindowStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class TimedModelTest {
  private static final List<String> KEYS = List.of("", "\0", "a", "a\0", "a\0\0", "ab", "b");

  @Property(tries = 18, seed = "1", shrinking = ShrinkingMode.OFF)
  void windows(@ForAll Rig.Where where, @ForAll long seed) throws IOException {
    try (var rig = new Rig<>(StoreSpec.windows("s", Codec.utf8(), Codec.int64()), where)) {
      new Run<WindowStore<String, Long>>(rig, seed) {
        @Override
        void add() {
          var place = window();
          var held = model.get(place);
          assertThat(rig.store().get(place.key(), place.start(), place.end()))
              .isEqualTo(held == null ? null : held.number());
          change(rig.store().slot(place.key(), place.start(), place.end()));
        }
      }.run();
    }
  }

  @Property(tries = 18, seed = "2", shrinking = ShrinkingMode.OFF)
  void sessions(@ForAll Rig.Where where, @ForAll long seed) throws IOException {
    try (var rig = new Rig<>(StoreSpec.sessions("s", Codec.utf8(), Codec.int64()), where)) {
      new Run<SessionStore<String, Long>>(rig, seed) {
        @Override
        void add() {
          String key = key();
          long time = time();
          var near = rig.store().findSessions(key, time - 3, time + 3);
          check(near, at -> at.key().equals(key) && at.end() >= time - 3 && at.start() <= time + 3);
          long start = near.stream().mapToLong(WindowSlot::startMs).reduce(time, Math::min);
          long end = near.stream().mapToLong(WindowSlot::endMs).reduce(time, Math::max);
          near.forEach(slot -> set(slot, null, end));
          set(rig.store().slot(key, start, end), random.nextLong(), end);
        }
      }.run();
    }
  }

  @Property(tries = 18, seed = "3", shrinking = ShrinkingMode.OFF)
  void events(@ForAll Rig.Where where, @ForAll long seed) throws IOException {
    try (var rig = new Rig<>(StoreSpec.events("s", Codec.utf8(), Codec.int64()), where)) {
      new Run<EventStore<String, Long>>(rig, seed) {
        @Override
        void add() {
          long time = time() / 8 * 8;
          long number = random.nextLong();
          var place = placeOf(rig.store().append(key(), number, time));
          assertThat(model.tailMap(place).keySet())
              .noneMatch(other -> other.key().equals(place.key()) && other.end() == time);
          record(place, new Value(number, time));
        }
      }.run();
    }
  }

  private record Place(String key, long end, long start) {
    static final Comparator<Place> ORDER =
        Comparator.comparing(Place::key)
            .thenComparingLong(Place::end)
            .thenComparingLong(Place::start);
  }

  private abstract static class Run<S extends TimedStore<String, Long>>
      extends ModelRun<Place, WindowSlot<String, Long>, S> {
    Run(Rig<S> rig, long seed) {
      super(rig, seed, Place.ORDER);
    }

    abstract void add();

    String key() {
      return KEYS.get(random.nextInt(KEYS.size()));
    }

    long time() {
      return nowMs + 10 - random.nextInt(80);
    }

    Place window() {
      long end = time() / 5 * 5;
      return new Place(key(), end, end - 5L * random.nextInt(2));
    }

    @Override
    void write() {
      switch (random.nextInt(40)) {
        case 0 -> rig.store().fetch(key(), time(), time()).forEach(this::change);
        case 1 -> {
          long to = time();
          rig.store().forEachEnding(Long.MIN_VALUE, to, slot -> set(slot, null, to));
          assertThat(model.keySet()).noneMatch(place -> place.end() <= to);
        }
        case 2 -> rig.store().forEachEnding(time(), time(), this::change);
        default -> add();
      }
    }

    @Override
    void read() {
      String key = key();
      long from = random.nextInt(4) == 0 ? Long.MIN_VALUE : time();
      long to = time();
      switch (random.nextInt(3)) {
        case 0 ->
            check(
                rig.store().fetch(key, from, to),
                at -> at.key().equals(key) && at.end() >= from && at.end() <= to);
        case 1 -> checkByTime(from, to);
        default ->
            assertThat(rig.store().nextEnd(from))
                .isEqualTo(
                    model.keySet().stream()
                        .mapToLong(Place::end)
                        .filter(end -> end >= from)
                        .reduce(Long.MAX_VALUE, Math::min));
      }
    }

    @Override
    void readAll() {
      checkByTime(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private void checkByTime(long from, long to) {
      var seen = new ArrayList<WindowSlot<String, Long>>();
      rig.store().forEachEnding(from, to, seen::add);
      assertThat(seen).isSortedAccordingTo(comparingLong(WindowSlot::endMs));
      // The sort is stable, so events must have come in their order.
      seen.sort(
          rig.cache.holdsEvents
              ? Comparator.comparing(WindowSlot::key)
              : Comparator.comparing(this::placeOf, Place.ORDER));
      check(seen, at -> at.end() >= from && at.end() <= to);
    }

    void check(List<WindowSlot<String, Long>> slots, Predicate<Place> expected) {
      assertThat(slots.stream().map(slot -> Map.entry(placeOf(slot), valueOf(slot))).toList())
          .isEqualTo(model.entrySet().stream().filter(at -> expected.test(at.getKey())).toList());
    }

    @Override
    Place placeOf(WindowSlot<String, Long> slot) {
      return new Place(slot.key(), slot.endMs(), ((WindowCell<String, Long>) slot).start);
    }

    @Override
    long expiryTime(Place place, Value value) {
      return place.end();
    }

    @Override
    boolean expires() {
      return true;
    }
  }
}
