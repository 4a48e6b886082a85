package dev.suvanto.actors.network;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** When links go down, and when they must not. */
class LivenessTest {
  private final Wires wires = new Wires(1);
  private final Wires.End a = wires.start(1);
  private final Wires.End b = wires.start(2);

  private void link() {
    a.network.hold(b.address);
    wires.pass(1000);
  }

  @Test
  void aDeadPeerIsDownAfterTheTimeOutAndMessagesToItAreDropped() {
    link();
    b.stage.stop();
    wires.pass(1400);
    assertThat(a.events()).containsExactly("UP");
    wires.pass(400);
    assertThat(a.events()).containsExactly("UP", "SILENT");
    assertThat(a.small.send(b.address, new byte[1])).isEqualTo(Channel.DROPPED);

    wires.pass(60_000);
    var reborn = wires.start(2);
    wires.pass(250);
    assertThat(a.events()).containsExactly("UP", "SILENT", "UP");
    assertThat(reborn.messages()).isEmpty();
  }

  @Test
  void aQuickRestartIsSeen() {
    link();
    b.stage.stop();
    wires.start(2);
    wires.pass(250);
    assertThat(a.events()).containsExactly("UP", "RESET", "UP");
  }

  @Test
  void aCleanStopIsSeenAtOnce() {
    link();
    b.network.close();
    wires.pass(0);
    assertThat(a.events()).containsExactly("UP", "CLOSED");
  }

  @Test
  void aOneWayCutIsDownOnBothSidesUntilItHeals() {
    link();
    b.network.hold(a.address);
    wires.network.cut(a.address, b.address);
    wires.pass(1800);
    assertThat(a.network.isUp(b.address) || b.network.isUp(a.address)).isFalse();
    wires.pass(60_000);
    wires.network.heal();
    wires.pass(250);
    assertThat(a.events()).containsExactly("UP", "RESET", "UP");
    assertThat(b.events()).containsExactly("UP", "SILENT", "UP");
  }

  @Test
  void nodesThatAreStarvedTogetherDoNotBlameEachOther() {
    var lagMs = new AtomicLong();
    var config = ConfigFactory.defaultReference();
    var c = wires.start(3, wires.scheduler.newStage(lane -> lagMs.get()), config);
    var d = wires.start(4, wires.scheduler.newStage(lane -> lagMs.get()), config);
    c.network.hold(d.address);
    wires.pass(1000);
    lagMs.set(5000);
    wires.pass(5000);
    lagMs.set(0);
    wires.pass(20_000);
    assertThat(c.events()).containsExactly("UP");
    assertThat(d.events()).containsExactly("UP");
  }

  @Test
  void theTransportsVerdictCountsOnlyAgainstAPeerThatHasFallenSilent() {
    link();
    var listener = (Transport.Listener) a.network;
    listener.lost(b.address, "after a pause of our own");
    assertThat(a.events()).containsExactly("UP");
    b.stage.stop();
    wires.pass(1000);
    listener.lost(b.address, "rightly");
    assertThat(a.events()).containsExactly("UP", "SILENT");
  }

  @Test
  void aLinkLastsWhileEitherSideWantsItAndThenCostsNothing() {
    var hold = a.network.hold(b.address);
    wires.pass(100_000);
    assertThat(b.events()).containsExactly("UP");
    hold.cancel();
    wires.pass(32_000);
    assertThat(a.events()).containsExactly("UP", "IDLE");
    assertThat(b.events()).containsExactly("UP", "IDLE");
    assertThat(wires.scheduler.clock().fireNext(Long.MAX_VALUE)).isFalse();

    b.small.send(a.address, new byte[1]);
    wires.pass(0);
    assertThat(a.messages()).hasSize(1);
  }

  @Test
  void aLateWatcherIsToldOfLinksThatAreUp() {
    link();
    var events = new ArrayList<LinkEvent>();
    a.network.watch(events::add);
    wires.pass(0);
    assertThat(events).containsExactly(new LinkEvent.Up(b.address));
    assertThat(b.network.peers()).containsExactly(a.address);
  }

  @Test
  void aFullQueueResetsTheLink() {
    var small =
        ConfigFactory.parseString("suvanto.cluster.link.queue = 64m")
            .withFallback(ConfigFactory.defaultReference());
    var c = wires.start(3, wires.scheduler.newStage(), small);
    c.network.hold(b.address);
    wires.pass(0);
    wires.network.delay(Duration.ofMillis(100), Duration.ofMillis(100));
    var message = new byte[20 << 20];
    var sessions = IntStream.range(0, 4).mapToLong(i -> c.bulk.send(b.address, message)).toArray();
    wires.pass(2000);
    assertThat(sessions).containsExactly(1, 1, 1, Channel.DROPPED);
    assertThat(c.events()).containsExactly("UP", "RESET", "UP");
    assertThat(b.events()).containsExactly("UP", "RESET", "UP");
  }

  @Test
  void aHundredNodesLinkOnlyWhereAsked() {
    var others = IntStream.rangeClosed(3, 100).mapToObj(wires::start).toList();
    others.forEach(other -> a.network.hold(other.address));
    wires.pass(60_000);
    assertThat(a.events()).hasSize(98).containsOnly("UP");
    assertThat(others).allSatisfy(other -> assertThat(other.events()).containsExactly("UP"));
    assertThat(b.events()).isEmpty();
  }
}
