package dev.suvanto.actors.stage;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PekkoStageTest {
  private static final ActorTestKit KIT = ActorTestKit.create();

  private final ManualClock clock = new ManualClock(0);
  private final PekkoStage stage = new PekkoStage(KIT.system(), Optional.of(clock));
  private final List<Object> seen = new CopyOnWriteArrayList<>();

  @AfterEach
  void stopStage() {
    stage.stop().toCompletableFuture().join();
  }

  @AfterAll
  static void stopSystem() {
    KIT.shutdownTestKit();
  }

  @Test
  void messagesToldBeforeTheActorExistsArriveInOrderAndBeforeItsStop() {
    Ref<Integer> actor = stage.spawn("any name, even this/one", Lane.ENGINE, self -> seen::add);
    IntStream.range(0, 1_000).forEach(actor::tell);
    actor.stop().toCompletableFuture().join();
    assertThat(seen).isEqualTo(IntStream.range(0, 1_000).boxed().toList());
  }

  @Test
  void idleWaitsForWorkThatCrossesLanesAndSpawnsActors() {
    stage.spawn("first", Lane.ENGINE, self -> message -> {}).stop().toCompletableFuture().join();
    for (int round = 0; round < 100; round++) {
      var left = new AtomicInteger(20);
      hop(left);
      stage.idle().toCompletableFuture().join();
      assertThat(left).hasValue(0);
    }
  }

  @Test
  void aLentThreadTakesOneTurnOnTheEnginesLaneAndNoOther() {
    var lender = Thread.currentThread();
    Address<String> note = what -> seen.add(what + " " + Thread.currentThread().equals(lender));
    Ref<String> next = stage.spawn("next", Lane.ENGINE, self -> note::tell);
    Ref<String> first =
        stage.spawn(
            "first",
            Lane.ENGINE,
            self ->
                message -> {
                  note.tell(message);
                  stage.executor(Lane.ENGINE).execute(() -> note.tell("set off"));
                });
    first.tell("started");
    next.tell("started");
    Awaitility.await().until(() -> seen.size() == 3);
    stage.idle().toCompletableFuture().join();
    seen.clear();

    stage.lendingThread(
        () -> {
          stage.executor(Lane.DISK).execute(() -> note.tell("disk"));
          first.tell("first");
          next.tell("second");
          assertThat(seen).doesNotContain("first true");
        });

    stage.idle().toCompletableFuture().join();
    assertThat(seen)
        .containsExactlyInAnyOrder("disk false", "first true", "second false", "set off false");
  }

  @Test
  void whatASlowTurnSetsOffDoesNotWaitForTheActorsNextMessage() {
    var setOff = new CompletableFuture<String>();
    var queued = new CompletableFuture<Void>();
    Ref<Runnable> actor = stage.spawn("slow", Lane.ENGINE, self -> Runnable::run);
    actor.tell(
        () -> {
          queued.join();
          stage.executor(Lane.ENGINE).execute(() -> setOff.complete("ran"));
          long start = System.nanoTime();
          while (System.nanoTime() - start < 1_000_000) {
            Thread.onSpinWait();
          }
        });
    actor.tell(() -> seen.add(setOff.completeOnTimeout("held up", 20, TimeUnit.SECONDS).join()));
    queued.complete(null);

    actor.stop().toCompletableFuture().join();
    assertThat(seen).containsExactly("ran");
  }

  private void hop(AtomicInteger left) {
    if (left.decrementAndGet() > 0) {
      var lane = List.of(Lane.values()).get(left.get() % 3);
      stage.spawn("hop", lane, self -> go -> stage.executor(lane).execute(() -> hop(left))).tell(1);
    }
  }

  @Test
  void anErrorEndsNeitherTheActorNorTheSystem() {
    Ref<String> actor =
        stage.spawn(
            "fragile",
            Lane.ENGINE,
            self ->
                new Actor<>() {
                  @Override
                  public void receive(String message) {
                    if (message.equals("bad")) {
                      throw new InternalError("a fault in a mapped file");
                    }
                    seen.add(message);
                  }

                  @Override
                  public void failed(String message, RuntimeException fault) {
                    seen.add(fault.getCause().getMessage());
                  }
                });
    actor.tell("bad");
    actor.tell("good");
    actor.stop().toCompletableFuture().join();
    assertThat(seen).containsExactly("a fault in a mapped file", "good");
  }

  @Test
  void stoppingSilencesTimersAndDoesNotWaitForAHungHandler() {
    var entered = new CompletableFuture<Void>();
    var release = new CompletableFuture<Void>();
    stage
        .spawn(
            "hung",
            Lane.HANDLER,
            self ->
                message -> {
                  entered.complete(null);
                  release.join();
                })
        .tell(1);
    stage.clock().schedule(Duration.ofSeconds(1), () -> seen.add("timer"));
    entered.join();

    stage.stop().toCompletableFuture().join();
    clock.advance(Duration.ofSeconds(2), () -> {});
    release.complete(null);
    assertThat(seen).isEmpty();
  }
}
