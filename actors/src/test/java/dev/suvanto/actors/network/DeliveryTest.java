package dev.suvanto.actors.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.fault.Fault;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** What a channel promises about its messages. */
class DeliveryTest {
  @Property(tries = 30, seed = "4")
  void lossAndReorderingAreHidden(@ForAll long seed) {
    var wires = new Wires(seed);
    var a = wires.start(1);
    var b = wires.start(2);
    a.network.hold(b.address);
    wires.pass(1);
    wires.network.lose(0.05);
    wires.network.delay(Duration.ZERO, Duration.ofMillis(20));
    var random = new Random(seed);
    var sent = new ArrayList<byte[]>();
    for (int i = 0; i < 1500; i++) {
      var message = new byte[random.nextInt(50) == 0 ? random.nextInt(400_000) : random.nextInt(9)];
      random.nextBytes(message);
      sent.add(message);
      a.bulk.send(b.address, message);
    }
    wires.pass(20_000);

    assertThat(Arrays.deepEquals(b.messages().toArray(), sent.toArray())).isTrue();
    assertThat(b.events()).containsExactly("UP");
  }

  @Property(tries = 100, seed = "4")
  void aGapIsAlwaysMarkedByADownAndTheLinkComesBack(@ForAll long seed) {
    var wires = new Wires(seed);
    var random = new Random(seed);
    var a = wires.start(1);
    var b = wires.start(2);
    int count = 0;
    for (int round = 0; round < 60; round++) {
      switch (random.nextInt(12)) {
        case 0 -> wires.network.cut(a.address, b.address);
        case 1 -> wires.network.cut(b.address, a.address);
        case 2 -> wires.network.lose(random.nextDouble(0.8));
        case 3 -> wires.network.delay(Duration.ZERO, Duration.ofMillis(random.nextInt(4000)));
        case 4 -> {
          a.stage.stop();
          a = wires.start(1);
        }
        case 5, 6, 7 -> wires.network.heal();
        default -> {}
      }
      for (int i = 0; i < 10; i++) {
        a.small.send(b.address, ByteBuffer.allocate(4).putInt(count++).array());
        wires.pass(random.nextInt(150));
      }
    }
    wires.network.heal();
    wires.pass(10_000);
    a.small.send(b.address, ByteBuffer.allocate(4).putInt(count).array());
    wires.pass(1000);

    int last = -1;
    boolean up = false;
    boolean first = true;
    for (var heard : b.heard) {
      if (heard instanceof byte[] bytes) {
        int number = ByteBuffer.wrap(bytes).getInt();
        assertThat(up).isTrue();
        assertThat(number).isBetween(last + 1, first ? count : last + 1);
        last = number;
        first = false;
      } else {
        up = heard instanceof LinkEvent.Up;
        first = true;
      }
    }
    assertThat(last).isEqualTo(count);
  }

  @Test
  void bulkHoldsUpNeitherAnotherChannelNorTheHeartbeats() {
    var wires = new Wires(1);
    wires.network.delay(Duration.ofMillis(100), Duration.ofMillis(100));
    var a = wires.start(1);
    var b = wires.start(2);
    var large = new byte[60_000_000];
    large[large.length - 1] = 7;
    a.bulk.send(b.address, large);
    wires.pass(1000);
    a.small.send(b.address, new byte[] {1});
    wires.pass(300);
    assertThat(b.messages()).singleElement().isEqualTo(new byte[] {1});

    wires.pass(20_000);
    assertThat(Arrays.equals(b.messages().get(1), large)).isTrue();
    assertThat(a.events()).containsExactly("UP");
  }

  @Test
  void aNodeCanSendToItself() {
    var wires = new Wires(1);
    var a = wires.start(1);
    a.small.send(a.address, new byte[] {1});
    wires.pass(0);
    assertThat(a.messages()).singleElement().isEqualTo(new byte[] {1});
  }

  @Test
  void aMessagePastTheLimitIsRefused() {
    var a = new Wires(1).start(1);
    assertThatThrownBy(() -> a.bulk.send(a.address, new byte[Channel.MAX_MESSAGE_BYTES]))
        .isInstanceOfSatisfying(
            Fault.class, fault -> assertThat(fault.kind()).isEqualTo(Fault.Kind.TOO_LARGE));
  }
}
