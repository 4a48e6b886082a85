package dev.suvanto.actors.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.partition.LogPosition;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The coordinator's events and messages as bytes. */
class TransactionBytesTest {
  private static final PartitionId ORDERS = new PartitionId(new UUID(1, 2), "orders", 3);
  private static final ProducerEpoch STAMP = new ProducerEpoch((1L << 48) + 9, (short) 4);
  private static final Participants BOTH = new Participants(Set.of(ORDERS), Set.of("billing"));
  private static final Terms TERMS = new Terms(Terms.Kind.NATIVE, 30_000);
  private static final NodeSession HOME = new NodeSession(5, 6);

  private static TransactionEvent read(String hex) throws IOException {
    var bytes = new ByteArrayInputStream(HexFormat.of().parseHex(hex));
    return TransactionFormat.read(new DataInputStream(bytes));
  }

  private static <M> void assertTravels(Wire<M> wire, List<M> messages) {
    for (var message : messages) {
      var out = new Encoder();
      wire.write(out, message);
      assertThat(wire.read(Decoder.of(out))).isEqualTo(message);
    }
  }

  @Test
  void everyEventMatchesTheGoldenFile() throws IOException {
    var ending = Optional.of(new Ending(STAMP, true, BOTH, true));
    var holder =
        new Holder(
            "Väinö", STAMP.next(), 7, TERMS, HOME, false, BOTH, Optional.of(true), ending, 8);
    List<TransactionEvent> events =
        List.of(
            new TransactionEvent.Replaced(holder),
            new TransactionEvent.Enlisted("id", BOTH, 9),
            new TransactionEvent.Ended("id", false, BOTH, true, 10),
            new TransactionEvent.Completed("id"),
            new TransactionEvent.Forgotten("id"));
    assertThat(events).hasSameSizeAs(TransactionEvent.class.getPermittedSubclasses());

    try (var file = requireNonNull(getClass().getResourceAsStream("events-v1.hex"))) {
      var golden = new String(file.readAllBytes(), UTF_8).lines().toList();
      for (int i = 0; i < events.size(); i++) {
        var bytes = new ByteArrayOutputStream();
        TransactionFormat.write(events.get(i), new DataOutputStream(bytes));
        assertThat(HexFormat.of().formatHex(bytes.toByteArray())).isEqualTo(golden.get(i));
        assertThat(read(golden.get(i))).isEqualTo(events.get(i));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "020000000100, version 2",
    "01ffffffff, claims -1 bytes",
    "010000000109, No event has type 9",
    "0100000003030000, malformed"
  })
  void aDamagedEventSaysWhatIsWrong(String hex, String words) {
    assertThatThrownBy(() -> read(hex)).isInstanceOf(IOException.class).hasMessageContaining(words);
  }

  @Test
  void idsKeepTheirCoordinators() {
    assertThat(Addresses.indexOf("writer")).isEqualTo(3);
    assertThat(Addresses.producerId("writer", 2)).isEqualTo((1L << 43) + 19);
    assertThat(Addresses.indexOf(new ProducerEpoch((1L << 48) + 19, (short) 0))).isEqualTo(3);
  }

  @Test
  void everyMessageTravels() {
    var work = new Work(BOTH, Map.of(ORDERS, new LogPosition(11, 12)));
    assertTravels(
        new PetitionWire(),
        List.of(
            new Petition.Register("id", TERMS, HOME, OptionalLong.empty(), 1),
            new Petition.Register("id", TERMS, HOME, OptionalLong.of(1), 2),
            new Petition.Enlist("id", STAMP, BOTH),
            new Petition.End("id", STAMP, true, Optional.of(work)),
            new Petition.End("id", STAMP, false, Optional.empty()),
            new Petition.Release("id", STAMP),
            new Petition.Abort("id"),
            new Petition.Admit(STAMP, ORDERS),
            new Petition.Inquire(STAMP, ORDERS),
            new Petition.Await(STAMP, "billing"),
            new Petition.ListOpen()));
    var status = new TransactionStatus("id", STAMP, TransactionStatus.State.OPEN, 1, 2, BOTH);
    assertTravels(
        new WordWire(),
        List.of(
            Word.DONE,
            Word.PENDING,
            new Word.Registered(STAMP),
            new Word.Over(true, 3),
            new Word.Listed(List.of(status))));
  }
}
