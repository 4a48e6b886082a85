package dev.suvanto.reading;

import static dev.suvanto.reading.Shop.FIRST;
import static dev.suvanto.reading.Shop.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.CommitMode;
import dev.suvanto.Position;
import dev.suvanto.ReadFailedException;
import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class CommitTest {
  private final Shop shop = new Shop(1);
  private final Gate gate = new Gate(shop);

  @Test
  void commitsWhatIsFinishedWhileTheHandlerWorksOn() {
    shop.send(0, 0, 5);
    shop.group().forEachAsync(gate);
    gate.finish(0, 1);
    shop.pass();
    assertThat(shop.committed(0)).isEqualTo(2);

    shop.sim.powerCut();
    assertThat(shop.readToEnd(shop.group())).containsExactly(2, 3, 4);
  }

  @Test
  void manyEntriesShareOneCommit() {
    var member = shop.group().forEach(entry -> {});
    shop.await(member.ready());
    shop.pass();
    for (int value = 0; value < 20; value++) {
      shop.send(0, value, value + 1);
      shop.sim.settle();
    }
    assertThat(shop.committed(0)).isZero();

    shop.sim.advance(Duration.ofMillis(200));
    assertThat(shop.committed(0)).isEqualTo(20);
  }

  @Test
  void workThatNeverLetsUpIsCommittedEverySecond() {
    shop.await(shop.group().forEach(entry -> {}).ready());
    shop.pass();
    var commits = new TreeSet<Long>();
    for (int value = 0; value < 70; value++) {
      shop.send(0, value, value + 1);
      shop.sim.advance(Duration.ofMillis(50));
      commits.add(shop.committed(0));
    }

    assertThat(commits).containsExactly(0L, 20L, 40L, 60L);
  }

  @Test
  void groupsDoNotAffectEachOther() {
    shop.send(0, 0, 3);

    assertThat(shop.readToEnd(shop.group())).isEqualTo(range(0, 3));
    assertThat(shop.readToEnd(shop.topic().group("mail"))).isEqualTo(range(0, 3));
    assertThat(shop.readToEnd(shop.group())).isEmpty();
  }

  @Test
  void stoppingAfterSomeEntriesCommitsExactlyThose() {
    shop.send(0, 0, 10);

    assertThat(shop.readToEnd(shop.group().stopAfter(0))).isEmpty();
    assertThat(shop.readToEnd(shop.group().stopAfter(3))).isEqualTo(range(0, 3));
    assertThat(shop.readToEnd(shop.group().stopAfter(2).commit(CommitMode.BEFORE)))
        .isEqualTo(range(3, 5));
    assertThat(shop.readToEnd(shop.group().stopAfter(2).parallelism(4)))
        .containsExactlyInAnyOrder(5, 6);
    shop.sim.restart();
    assertThat(shop.readToEnd(shop.group())).isEqualTo(range(7, 10));
  }

  @Test
  void newestIsFixedAtOnceSoThatACrashSkipsNothing() {
    shop.send(0, 0, 3);
    shop.await(shop.group().startAt(Start.newest()).forEachAsync(gate).ready());
    shop.sim.powerCut();
    shop.send(0, 3, 5);

    assertThat(shop.readToEnd(shop.group().startAt(Start.newest()))).containsExactly(3, 4);
  }

  @Test
  void atMostOnceNeverRepeatsAfterACrash() {
    shop.send(0, 0, 3);
    shop.group().commit(CommitMode.BEFORE).forEachAsync(gate);
    assertThat(gate.inFlight()).containsExactly(0);
    shop.sim.powerCut();
    shop.send(0, 3, 4);

    assertThat(shop.readToEnd(shop.group())).containsExactly(3);
  }

  @Test
  void atMostOnceNeverRepeatsAnEntryThatFailed() {
    shop.send(0, 0, 3);
    var member = shop.group().commit(CommitMode.BEFORE).forEachAsync(gate);
    gate.fail(0);
    shop.await(member.whenStopped());
    gate.open();
    member.resume();
    shop.pass();

    assertThat(gate.started).containsExactly(0, 1, 2);
  }

  @Test
  void byHandCommitsOnlyWhatItIsTold() {
    shop.send(0, 0, 5);
    var member =
        shop.group()
            .commit(CommitMode.BY_HAND)
            .forEachSteering(
                (entry, self) -> {
                  if (entry.value() == 1) {
                    self.commit(entry.position());
                  }
                });
    shop.pass();

    assertThatThrownBy(() -> shop.await(member.commit(new Position("orders", 0, 5))))
        .hasMessageContaining("has not been handed");
    assertThatThrownBy(() -> shop.await(member.commit(new Position("orders", 1, 0))))
        .hasMessageContaining("does not hold orders-1");
    shop.await(member.drain());
    assertThat(shop.committed(0)).isEqualTo(2);
  }

  @Test
  void aSeekIsCommitted() {
    shop.send(0, 0, 5);
    var member = shop.group().forEach(entry -> {});
    shop.pass();
    member.pause();
    shop.await(member.seek(FIRST, Start.offset(1)));

    assertThat(shop.committed(0)).isEqualTo(1);
    shop.await(member.seek(Start.oldest()));
    assertThat(shop.committed(0)).isZero();
  }

  @Test
  void aDrainWaitsForTheEntryInFlightAndTakesNoOther() {
    shop.send(0, 0, 5);
    var member = shop.group().forEachAsync(gate);
    gate.finish(0);
    var drained = member.drain().toCompletableFuture();
    shop.pass();
    assertThat(drained).isNotDone();

    gate.finish(1);
    shop.await(drained);
    assertThat(gate.started).containsExactly(0, 1);
    assertThat(shop.committed(0)).isEqualTo(2);
    assertThat(shop.describe().members()).isEmpty();
  }

  @Test
  void closingTheEngineCommits() {
    shop.send(0, 0, 5);
    var member = shop.group().forEach(entry -> {});
    shop.sim.settle();
    shop.sim.restart();

    shop.await(member.done());
    assertThat(shop.committed(0)).isEqualTo(5);
  }

  @Test
  void aPositionLostToRetentionFailsOrSkipsOnRequest() {
    shop.send(0, 0, 5);
    shop.readToEnd(shop.group().stopAfter(2));
    shop.send(0, 5, 8);
    shop.deleteBefore(0, 5);

    assertThatThrownBy(() -> shop.readToEnd(shop.group()))
        .isInstanceOf(ReadFailedException.class)
        .hasMessage(
            "Group 'billing' cannot resume orders-0 at offset 2: retention has deleted everything before 5. The group is stopped and its position is unchanged. To accept the gap, run `suvanto group reset billing --to oldest`.");
    assertThat(shop.committed(0)).isEqualTo(2);
    assertThat(shop.readToEnd(shop.group().skipDeleted())).isEqualTo(range(5, 8));
  }

  @Test
  void aGroupSpansTopics() {
    var refunds = TopicSpec.of("refunds", Codec.utf8(), Codec.int32());
    shop.send(0, 0, 2);
    shop.await(shop.sim.topic(refunds).send("k", -1));

    assertThat(shop.readToEnd(shop.group().and(refunds))).containsExactlyInAnyOrder(0, 1, -1);
    assertThat(shop.describe().partitions()).hasSize(2);
    assertThat(shop.describe().lag()).isZero();
  }

  @Test
  void aBadGroupNameFailsTheSubscription() {
    var member = shop.topic().group("").forEach(entry -> {});

    assertThatThrownBy(() -> shop.await(member.ready())).isInstanceOf(RefusedException.class);
    assertThatThrownBy(() -> shop.await(member.done())).isInstanceOf(RefusedException.class);
  }
}
