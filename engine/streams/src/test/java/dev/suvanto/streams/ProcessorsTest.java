package dev.suvanto.streams;

import static dev.suvanto.streams.Event.A;
import static dev.suvanto.streams.Event.out;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Header;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.processor.Processor;
import dev.suvanto.streams.processor.ProcessorContext;
import dev.suvanto.streams.processor.Timers;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowStore;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.junit.jupiter.api.Test;

class ProcessorsTest {
  private static final StoreSpec<KeyValueStore<String, Long>> DUE =
      StoreSpec.keyValue("due", Codec.utf8(), Codec.int64());
  private static final StoreSpec<WindowStore<String, Long>> TIMERS =
      Timers.spec("timers", Codec.utf8());

  /** Says when a key has been silent for 10 ms. */
  private static Run silence(boolean wall) {
    Function<ProcessorContext<String, String>, Processor<String, String>> watch =
        context -> {
          var due = context.store(DUE);
          ObjLongConsumer<String> onTimer =
              (key, timeMs) -> context.emit(key, "silent at " + timeMs);
          var timers =
              wall ? context.wallTimers(TIMERS, onTimer) : context.eventTimers(TIMERS, onTimer);
          return (key, value, timeMs) -> {
            Long old = due.get(key);
            if (old != null) {
              timers.cancel(key, old);
            }
            long dueMs = (wall ? context.nowMs() : timeMs) + 10;
            due.put(key, dueMs, timeMs);
            timers.set(key, dueMs);
          };
        };
    return new Run(p -> out(p.from(A).processValues("watch", watch, DUE, TIMERS)));
  }

  @Test
  void eventTimersFireOnceInOrderThroughRestarts() {
    var run = silence(false);
    assertThat(run.send("a", "a=x@1", "b=x@2", "a=x@5")).isEmpty();
    run.driver.restart();

    assertThat(run.send("a", "c=x@40")).containsExactly("b=silent at 12@12", "a=silent at 15@15");
    run.driver.restart();
    assertThat(run.send("a", "d=x@3")).containsExactly("d=silent at 13@13");
    assertThat(run.end()).containsExactly("c=silent at 50@50");
  }

  @Test
  void wallTimersSurviveARestartAndDoNotMoveEventTime() {
    var run = silence(true);
    run.send("a", "a=x@1000", "b=x@1000");
    run.driver.advanceWall(5);
    run.send("a", "a=x@1001");
    run.driver.restart().advanceWall(5);
    assertThat(run.read()).containsExactly("b=silent at 10@1001");

    run.driver.advanceWall(100).advanceWall(100);

    assertThat(run.read()).containsExactly("a=silent at 15@1001");
  }

  @Test
  void periodicCallsSkipWhatTimeLeapsOver() {
    var run =
        new Run(
            p ->
                out(
                    p.from(A)
                        .<String, Long>process(
                            "ticks",
                            context -> {
                              context.everyEventTime(ofMillis(10), t -> context.emit("event", t));
                              context.everyWallTime(ofMillis(100), t -> context.emit("wall", t));
                              return (key, value, timeMs) -> {};
                            })));

    assertThat(run.send("a", "k=x@3", "k=x@9", "k=x@10", "k=x@47", "k=x@49"))
        .containsExactly("event=3@3", "event=10@10", "event=47@47");
    assertThat(run.send("a", "k=x@50")).containsExactly("event=50@50");
    run.driver.advanceWall(99).advanceWall(251).advanceWall(49).advanceWall(1);
    assertThat(run.read()).containsExactly("wall=350@50", "wall=400@50");
  }

  @Test
  void aProcessorReadsAndReplacesHeaders() {
    var run =
        new Run(
            p ->
                out(
                    p.from(A)
                        .<String>processValues(
                            "trace",
                            context ->
                                (key, value, timeMs) -> {
                                  String trace = context.headers().get(0).text();
                                  context.headers(List.of(Header.of("span", trace + ".1")));
                                  context.emit(key, value);
                                })));

    run.driver.send(A, "k", "v", 1, Header.of("trace", "t"));

    assertThat(run.driver.read(Event.OUT).get(0).headers())
        .containsExactly(Header.of("span", "t.1"));
  }

  @Test
  void aProcessorOfValuesCannotChangeTheKey() {
    var run =
        new Run(
            p -> out(p.from(A).<String>processValues("p", c -> (k, v, t) -> c.emit("other", v))));

    assertThatThrownBy(() -> run.send("a", "k=v@1"))
        .hasMessageContaining("Use process, not processValues");
  }

  @Test
  void aStoreMustBeGivenToItsStep() {
    Function<ProcessorContext<String, String>, Processor<String, String>> factory =
        context -> {
          var due = context.store(DUE);
          return (key, value, timeMs) -> due.put(key, timeMs, timeMs);
        };

    assertThatThrownBy(() -> new Run(p -> p.from(A).process("p", factory)))
        .hasMessageContaining("Step 'p' was not given the store 'due'");
  }
}
