package dev.suvanto.testkit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Delivery;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.testkit.typed.javadsl.TestProbe;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SuvantoExtension.class)
class RealEngineTest {
  static final TopicSpec<String, String> NOTES = TopicSpec.of("notes", Codec.utf8(), Codec.utf8());

  static List<String> values(TestEngine kit, TopicSpec<String, String> spec) {
    var values = new CopyOnWriteArrayList<String>();
    var reader = kit.engine().topic(spec).reader().stopAtEnd();
    kit.await(reader.forEach(entry -> values.add(entry.value())).done());
    return values;
  }

  @Test
  void advancingDrivesRetention(TestEngine kit) {
    var spec = NOTES.retention(ofDays(7));
    kit.await(kit.engine().topic(spec).send("k", "old"));
    var start = kit.now();
    kit.advance(ofDays(6));
    assertThat(values(kit, spec)).containsExactly("old");
    kit.advance(ofDays(3));
    assertThat(values(kit, spec)).isEmpty();
    assertThat(kit.now()).isEqualTo(start.plus(ofDays(9)));
  }

  @Test
  void anIdleEngineHasNoTimerToStopAt(RealEngine kit) {
    kit.await(kit.engine().topic(NOTES).send("k", "v"));
    kit.advance(ofDays(1));

    var scheduler = (VirtualScheduler) kit.actors().system().classicSystem().scheduler();
    assertThat(scheduler.clock.fireNext(kit.now().plus(ofDays(30)).toEpochMilli())).isFalse();
  }

  @Test
  void aClosedKitCannotBeRestarted(RealEngine kit) {
    kit.close();
    assertThatThrownBy(() -> kit.faults().restart()).hasMessageContaining("closed");
    assertThat(kit.directory()).doesNotExist();
  }

  @Test
  void advancingDrivesCompaction(TestEngine kit) {
    var spec = NOTES.compacted();
    kit.await(kit.engine().topic(spec).send("k", "old"));
    kit.await(kit.engine().topic(spec).send("k", "new"));
    assertThat(values(kit, spec)).containsExactly("old", "new");
    kit.advance(Duration.ofHours(2));
    assertThat(values(kit, spec)).containsExactly("new");
  }

  @Test
  void idlenessCoversACoordinatorsRecoveryInEveryLife(RealEngine kit) {
    for (int life = 0; life < 8; life++) {
      var seen = new CopyOnWriteArrayList<String>();
      var notes = kit.engine().topic(NOTES);
      notes.send("k", "v");
      notes.group("group-" + life).forEach(entry -> seen.add(entry.value()));
      kit.awaitIdle();
      assertThat(seen).hasSize(life + 1);
      kit.faults().crash();
      kit.faults().restart();
    }
  }

  @Test
  void actorsGetThePresentLife(RealEngine kit, ActorTestKit actors) {
    var first = kit.engine();
    assertThat(Suvanto.get(actors.system())).isSameAs(first);
    kit.faults().restart();
    assertThat(Suvanto.get(actors.system())).isSameAs(kit.engine()).isNotSameAs(first);
  }

  @Test
  void anActorThatHoldsABatchIsIdleUntilItsDeadline(RealEngine kit, ActorTestKit actors) {
    var notes = kit.engine().topic(NOTES);
    TestProbe<Delivery<String, String>> holder = actors.createTestProbe();
    var member = notes.group("g").deadline(ofSeconds(30)).deliverTo(holder.ref());
    notes.send("k", "v");
    kit.advance(ofSeconds(25));
    assertThat(holder.receiveMessage().entries()).hasSize(1);
    assertThat(member.assignment()).hasSize(1);
    kit.advance(ofSeconds(10));
    assertThat(kit.await(kit.engine().admin().describeGroup("g")).evictions()).hasSize(1);
  }

  @Test
  void aStreamsTimersFollowTheEnginesClock(RealEngine kit) {
    var notes = kit.engine().topic(NOTES);
    var sizes = new CopyOnWriteArrayList<Integer>();
    notes
        .reader()
        .source()
        .groupedWithin(10, ofMinutes(1))
        .runForeach(group -> sizes.add(group.size()), kit.actors().system());
    notes.send("k", "a");
    notes.send("k", "b");
    kit.advance(ofSeconds(59));
    assertThat(sizes).isEmpty();
    kit.advance(ofSeconds(1));
    assertThat(sizes).containsExactly(2);
  }

  @Test
  void periodicTimersRepeatUntilCancelled(RealEngine kit) {
    var system = kit.actors().system();
    var ticks = new AtomicInteger();
    var timer =
        system
            .scheduler()
            .scheduleAtFixedRate(
                ofSeconds(1), ofSeconds(2), ticks::incrementAndGet, system.executionContext());
    kit.advance(ofSeconds(5));
    assertThat(timer.cancel()).isTrue();
    kit.advance(ofSeconds(5));
    assertThat(ticks).hasValue(3);
    assertThat(timer.cancel()).isFalse();
  }

  @Test
  void aHandlerThatBlocksOnTheKitLetsTheClockMove(RealEngine kit) {
    var notes = kit.engine().topic(NOTES);
    var finishedAt = new CopyOnWriteArrayList<Instant>();
    var start = kit.now();
    notes
        .reader()
        .forEach(
            entry -> {
              kit.blockUntil(kit.after(ofSeconds(10)));
              finishedAt.add(kit.now());
            });
    notes.send("k", "a");
    notes.send("k", "b");
    kit.advance(ofSeconds(20));
    assertThat(finishedAt).containsExactly(start.plusSeconds(10), start.plusSeconds(20));
  }

  @Test
  void aHungHandlerIsNamedAndHoldsUpNoOtherEngine(RealEngine other) throws Exception {
    var entered = new CompletableFuture<Thread>();
    var hasty = RealEngine.start(ConfigFactory.parseString("suvanto.testkit.patience = 2s"));
    try (hasty) {
      var notes = hasty.engine().topic(NOTES);
      notes.reader().forEach(entry -> hang(entered));
      notes.send("k", "v");
      entered.get();
      other.advance(ofDays(1));
      assertThat(hasty.now()).isBefore(other.now());
      assertThatThrownBy(hasty::awaitIdle)
          .hasMessageContainingAll("to fall idle", "suvanto-handler", "RealEngineTest.hang");
    }
    assertThat(entered.get().isAlive()).isFalse();
    assertThat(hasty.directory()).doesNotExist();
  }

  @Test
  void aHandlerThatOutlivesItsSystemCanStillHandOnItsLastWork() throws Exception {
    var entered = new CompletableFuture<Thread>();
    var handedOn = new CompletableFuture<Void>();
    try (var kit = RealEngine.start()) {
      var system = kit.actors().system();
      var notes = kit.engine().topic(NOTES);
      notes
          .reader()
          .forEach(
              entry -> {
                entered.complete(Thread.currentThread());
                system.getWhenTerminated().toCompletableFuture().join();
                for (int round = 0; round < 2; round++) {
                  assertThatThrownBy(() -> hang(entered)).isInstanceOf(InterruptedException.class);
                }
                system.executionContext().execute(() -> handedOn.complete(null));
              });
      notes.send("k", "v");
      entered.get();
    }
    assertThat(handedOn).isCompleted();
  }

  static void hang(CompletableFuture<Thread> entered) throws InterruptedException {
    entered.complete(Thread.currentThread());
    new CountDownLatch(1).await();
  }

  @Test
  void waitingThatCannotEndIsRefused(RealEngine kit) {
    assertThatThrownBy(() -> kit.await(new CompletableFuture<Void>()))
        .hasMessageContaining("Ten minutes");
    var fromInside =
        CompletableFuture.runAsync(kit::awaitIdle, kit.actors().system().executionContext());
    assertThatThrownBy(() -> kit.await(fromInside)).hasMessageContaining("wait for itself");
    assertThatThrownBy(() -> kit.advance(ofSeconds(-1))).hasMessageContaining("cannot go back");
  }
}
