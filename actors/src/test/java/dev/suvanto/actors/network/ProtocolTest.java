package dev.suvanto.actors.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.network.Header.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The bytes between nodes, and what a node does with wrong ones. */
class ProtocolTest {
  private static final long NAME = 77;

  private final Wires wires = new Wires(1);
  private final Wires.End node = wires.start(1);
  private final List<ByteBuffer> answers = new ArrayList<>();
  private final Transport raw =
      wires.network.transport(wires.scheduler.newStage(), Wires.address(9), List.of());

  ProtocolTest() {
    raw.start(
        new Transport.Listener() {
          @Override
          public void received(NodeAddress from, ByteBuffer datagram) {
            answers.add(datagram);
          }

          @Override
          public void lost(NodeAddress peer, String why) {}
        });
  }

  private void send(ByteBuffer... pieces) {
    raw.send(node.address, List.of(pieces));
    wires.pass(0);
  }

  /** Brings the link up by hand, and returns the node's name for the session. */
  private long shakeHands() {
    send(Header.of(Kind.HELLO, 0, Header.NO_CLUSTER, NAME, 0).toBytes());
    long theirs = Header.read(answers.get(answers.size() - 1).duplicate()).from();
    send(beat(theirs));
    return theirs;
  }

  private static ByteBuffer beat(long to) {
    return Header.of(Kind.BEAT, 0, Header.NO_CLUSTER, NAME, to).toBytes();
  }

  private static ByteBuffer data(long to) {
    return Header.of(Kind.DATA, 0, Header.NO_CLUSTER, NAME, to).toBytes();
  }

  private static ByteBuffer hex(String text) {
    return ByteBuffer.wrap(HexFormat.of().parseHex(text.replace(" ", "")));
  }

  @Test
  void theFormatStandsStill() {
    assertThat(new Header(Kind.DATA, 3, new UUID(1, 2), 4, 5, 6, 7, 8).toBytes())
        .isEqualTo(
            hex(
                "01 03 03 0000000000000001 0000000000000002 0000000000000004 0000000000000005"
                    + " 0000000000000006 0000000000000007 00000008"));
    assertThat(Arrays.toString(Kind.values())).isEqualTo("[REFUSAL, HELLO, BEAT, DATA, RESET]");
    assertThat(Service.values())
        .startsWith(Service.CATALOG, Service.REPLICATION, Service.PARTITIONS, Service.GROUPS);

    send(data(shakeHands()), hex("01 01 00000005 00000005 00000001 2a"));
    assertThat(node.messages()).singleElement().isEqualTo(new byte[] {42});
  }

  @Test
  void anUnknownVersionIsRefusedOnceAndARefusalIsNotAnswered() {
    send(hex("02 01"));
    send(hex("02 01"));
    send(hex("02 00"));
    assertThat(answers).hasSize(2).allMatch(answer -> answer.getShort(0) == 0x0100);
    assertThat(node.events()).containsExactly("INCOMPATIBLE");
    assertThat(node.heard(LinkEvent.Down.class).get(0).why()).contains("version 2", "version 1");
  }

  @Test
  void anotherClusterIsRefusedOnBothSidesOnce() {
    var other = wires.start(2);
    node.network.belongTo(new UUID(0, 1));
    node.network.hold(other.address);
    wires.pass(1000);
    other.network.belongTo(new UUID(0, 2));
    node.small.send(other.address, new byte[1]);
    wires.pass(60_000);
    assertThat(node.events()).containsExactly("UP", "FOREIGN");
    assertThat(other.events()).containsExactly("UP", "FOREIGN");
    assertThat(other.messages()).isEmpty();
  }

  @Test
  void nothingIsDeliveredPastAMessageThatCannotBeRead() {
    send(
        data(shakeHands()),
        hex("01 01 00000004 00000004 7fffffff"),
        hex("01 01 00000005 00000005 00000001 2a"));
    assertThat(node.events()).containsExactly("UP", "RESET");
    assertThat(node.messages()).isEmpty();
  }

  @Test
  void aClaimPastTheLimitIsRefusedBeforeMemoryIsTaken() {
    send(data(shakeHands()), hex("01 01 7ffffff0 00000000"));
    assertThat(node.heard(LinkEvent.Down.class))
        .singleElement()
        .satisfies(down -> assertThat(down.why()).contains("A message of"));
  }

  @Test
  void aPeerThatBeatsButTakesNothingIsReset() {
    long theirs = shakeHands();
    node.small.send(raw.self(), new byte[1]);
    for (int i = 0; i < 60; i++) {
      send(beat(theirs));
      wires.pass(250);
    }
    assertThat(node.heard(LinkEvent.Down.class))
        .singleElement()
        .satisfies(down -> assertThat(down.why()).contains("maximum-frame-size"));
  }

  @Test
  void damagedDatagramsHarmNoOtherLink() {
    var other = wires.start(2);
    other.network.hold(node.address);
    var random = new Random(1);
    for (int i = 0; i < 500; i++) {
      long theirs = shakeHands();
      var chunk = hex("01 01 00000005 00000005 00000001 2a");
      var datagram = new Pieces(List.of(data(theirs), chunk)).joined();
      datagram.put(random.nextInt(datagram.limit()), (byte) random.nextInt());
      send(random.nextBoolean() ? datagram : datagram.limit(random.nextInt(datagram.limit())));
      send(Header.of(Kind.RESET, 0, Header.NO_CLUSTER, NAME, theirs).toBytes());
    }
    other.small.send(node.address, new byte[] {1, 2, 3});
    wires.pass(0);
    assertThat(node.messages()).last().isEqualTo(new byte[] {1, 2, 3});
    assertThat(other.events()).containsExactly("UP");
  }

  @Test
  void badAddressesAndSettingsAreNamed() {
    assertThat(NodeAddress.parse("[::1]:80")).isEqualTo(new NodeAddress("[::1]", 80));
    for (var text : List.of("", "host", "host:0", "host:65536", "::1:80", "a@b:1", "a/b:1")) {
      assertThatThrownBy(() -> NodeAddress.parse(text)).hasMessageContaining("HOST:PORT");
    }
    var config =
        ConfigFactory.parseString("suvanto.cluster.link.timeout = 300ms")
            .withFallback(ConfigFactory.defaultReference());
    assertThatThrownBy(() -> LinkSettings.of(config)).hasMessageContaining("link.timeout");
  }
}
