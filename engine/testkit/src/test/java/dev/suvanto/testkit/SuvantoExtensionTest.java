package dev.suvanto.testkit;

import static dev.suvanto.testkit.RealEngineTest.NOTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

/** Runs the static classes below, which Surefire leaves alone, as a user's build would. */
class SuvantoExtensionTest {
  private static final String PARALLEL = "junit.jupiter.execution.parallel.";

  private static EngineExecutionResults run(Class<?> tests, boolean parallel) {
    return EngineTestKit.engine("junit-jupiter")
        .configurationParameter(PARALLEL + "enabled", String.valueOf(parallel))
        .configurationParameter(PARALLEL + "mode.default", "concurrent")
        .configurationParameter(PARALLEL + "config.strategy", "fixed")
        .configurationParameter(PARALLEL + "config.fixed.parallelism", "4")
        .selectors(selectClass(tests))
        .execute();
  }

  private static List<String> failures(EngineExecutionResults results) {
    return results.allEvents().failed().stream()
        .map(
            event ->
                event
                    .getRequiredPayload(TestExecutionResult.class)
                    .getThrowable()
                    .orElseThrow()
                    .toString())
        .toList();
  }

  @Test
  void parallelTestsShareNothing() {
    var results = run(Together.class, true);
    assertThat(failures(results)).isEmpty();
    assertThat(results.testEvents().succeeded().count()).isEqualTo(3);
  }

  @Test
  void nearerSettingsWin() {
    var results = run(Configured.class, false);
    assertThat(failures(results)).isEmpty();
    assertThat(results.testEvents().succeeded().count()).isEqualTo(2);
  }

  @Test
  void failedTestsLeaveNothingBehind() {
    var before = Thread.getAllStackTraces().keySet();
    assertThat(failures(run(Failing.class, false)))
        .hasSize(3)
        .anyMatch(failure -> failure.contains("on purpose"))
        .anyMatch(failure -> failure.contains("timed out"))
        .anyMatch(failure -> failure.contains("session-timeout"));
    assertThat(Failing.DIRECTORIES).hasSize(2).noneMatch(Files::exists);
    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .extracting(Thread::getName)
                    .allMatch(name -> name.startsWith("awaitility")));
  }

  @Test
  void thereIsNoEngineOutsideATest() {
    assertThat(failures(run(TooEarly.class, false)))
        .singleElement()
        .asString()
        .contains("an engine of its own");
    assertThatThrownBy(new SuvantoExtension()::get).hasMessageContaining("no test engine");
  }

  static class Together {
    @RegisterExtension static final SuvantoExtension SUVANTO = new SuvantoExtension();
    private static final CyclicBarrier ALL = new CyclicBarrier(3);

    @RepeatedTest(3)
    void each(RepetitionInfo repetition, TestEngine kit) throws Exception {
      int own = repetition.getCurrentRepetition();
      var start = kit.now();
      ALL.await();
      assertThat(SUVANTO.get()).isSameAs(kit);
      kit.await(kit.engine().topic(NOTES).send("k", "test " + own));
      kit.advance(Duration.ofDays(own));
      kit.faults().powerCut();
      kit.faults().restart();
      ALL.await();
      assertThat(RealEngineTest.values(kit, NOTES)).containsExactly("test " + own);
      assertThat(Duration.between(start, kit.now()).toDays()).isEqualTo(own);
    }
  }

  @EngineSettings({"b = class", "c = class"})
  static class Configured {
    @RegisterExtension
    final SuvantoExtension suvanto =
        new SuvantoExtension(ConfigFactory.parseString("a = made, b = made, c = made"));

    private Stream<String> settings() {
      return Stream.of("a", "b", "c")
          .map(suvanto.get().actors().system().settings().config()::getString);
    }

    @Test
    @EngineSettings({"c = method", "suvanto.producer.delivery-timeout = 3s"})
    void ofAMethod(Suvanto engine, TestEngine kit) {
      assertThat(settings()).containsExactly("made", "class", "method");
      kit.await(engine.topic(NOTES).send("k", "v"));
      kit.faults().failForces(Integer.MAX_VALUE);
      var stored = engine.topic(NOTES).send("k", "v");
      kit.advance(Duration.ofSeconds(5));
      assertThat(stored).isCompletedExceptionally();
    }

    @Nested
    class Inner {
      @Test
      void ofTheEnclosingClass() {
        assertThat(settings()).containsExactly("made", "class", "class");
      }
    }
  }

  @ExtendWith(SuvantoExtension.class)
  static class Failing {
    static final List<Path> DIRECTORIES = new CopyOnWriteArrayList<>();

    @BeforeEach
    void hang(RealEngine kit) throws Exception {
      DIRECTORIES.add(kit.directory());
      var inHandler = new CompletableFuture<Thread>();
      var inActor = new CompletableFuture<Thread>();
      kit.engine().topic(NOTES).group("g").forEach(entry -> RealEngineTest.hang(inHandler));
      kit.engine().topic(NOTES).send("k", "v");
      kit.actors()
          .spawn(
              Behaviors.setup(
                  context -> {
                    RealEngineTest.hang(inActor);
                    return Behaviors.empty();
                  }));
      CompletableFuture.allOf(inHandler, inActor).get();
    }

    @Test
    void fails() {
      throw new AssertionError("on purpose");
    }

    @Test
    @Timeout(value = 100, unit = TimeUnit.MILLISECONDS)
    void timesOut(TestEngine kit) {
      kit.awaitIdle();
    }

    @Test
    @EngineSettings("suvanto.group.session-timeout = soon")
    void cannotStart() {}
  }

  @ExtendWith(SuvantoExtension.class)
  static class TooEarly {
    @BeforeAll
    static void ask(TestEngine kit) {
      kit.awaitIdle();
    }

    @Test
    void never() {}
  }
}
