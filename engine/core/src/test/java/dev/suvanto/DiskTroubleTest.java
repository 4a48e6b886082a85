package dev.suvanto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What readers, groups and tables make of a disk that is damaged, full, or loses a write. */
class DiskTroubleTest {
  private static final TopicSpec<String, String> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.utf8());

  @Test
  void damageIsNamedToEveryKindOfReaderAndNeverPassedOver(@TempDir Path directory)
      throws IOException {
    try (var engine = Suvanto.open(directory)) {
      List.of("first", "second", "third").forEach(v -> join(engine.topic(ORDERS).send("k", v)));
    }
    Path file;
    try (var files = Files.walk(directory)) {
      file = files.filter(path -> path.toString().endsWith(".cq4")).findFirst().orElseThrow();
    }
    Files.writeString(
        file, Files.readString(file, ISO_8859_1).replace("second", "sEcond"), ISO_8859_1);
    String[] place = {file + " is damaged", "offset 1"};

    try (var engine = Suvanto.open(directory)) {
      var orders = engine.topic(ORDERS);
      for (Reading<String, String, ?> reading : List.of(orders.reader(), orders.group("audit"))) {
        var seen = new ArrayList<String>();
        var skipping = reading.onError(OnError.skip()).stopAtEnd();
        assertThatThrownBy(() -> join(skipping.forEach(entry -> seen.add(entry.value())).done()))
            .hasMessageContainingAll(place);
        assertThat(seen).isSubsetOf("first");
      }
      var table = engine.table(ORDERS);
      assertThatThrownBy(() -> join(table.ready())).hasMessageContainingAll(place);
      assertThatThrownBy(() -> table.get("k")).hasMessageContainingAll(place);
      join(engine.topic(TopicSpec.of("other", Codec.utf8(), Codec.utf8())).send("k", "v"));
    }
  }

  @Test
  void aGroupReadsOnWhileTheDiskIsFullAndCommitsWhenSpaceReturns() {
    var sim = new SimulatedEngine(1);
    var seen = new ArrayList<String>();
    var member = pausedBeforeThreeOrders(sim, seen);
    sim.storage().capacity(sim.storage().usedBytes());
    member.resume();
    sim.advance(Duration.ofMinutes(1));
    assertThat(seen).containsExactly("0", "1", "2");
    assertThat(committed(sim)).hasValue(0);

    sim.storage().capacity(Long.MAX_VALUE);
    sim.advance(Duration.ofSeconds(15));
    sim.powerCut();
    assertThat(committed(sim)).hasValue(3);
    assertThat(seen).hasSize(3);
  }

  @Test
  void aMemberThatCannotCommitOnAFullDiskDoesNotClaimToHave() {
    var sim = new SimulatedEngine(1);
    var member = pausedBeforeThreeOrders(sim, new ArrayList<>());
    sim.storage().capacity(sim.storage().usedBytes());
    member.resume();
    sim.settle();
    assertThatThrownBy(() -> sim.await(member.drain())).hasMessageContaining("disk is full");

    sim.storage().capacity(Long.MAX_VALUE);
    var again = new ArrayList<String>();
    var next = sim.topic(ORDERS).group("billing").stopAtEnd().forEach(e -> again.add(e.value()));
    sim.await(next.done());
    assertThat(again).containsExactly("0", "1", "2");
  }

  @Test
  void aTableRebuildsWhenTheLogIsCutBehindIt() throws IOException {
    var spec = ORDERS.durability(Durability.MEMORY);
    for (int seed = 0; seed < 20; seed++) {
      var sim = new SimulatedEngine(seed);
      var orders = sim.topic(spec);
      sim.await(orders.send("a", "forced"));
      sim.advance(Duration.ofSeconds(2));
      var table = sim.await(sim.engine().table(spec).ready());
      var changes = new ArrayList<String>();
      table.subscribe(change -> changes.add(change.key() + "=" + change.newValue().orElse("∅")));
      sim.await(orders.send("a", "unforced"));
      assertThat(sim.await(table.getAtLeast("b", sim.await(orders.send("b", "unforced")))))
          .contains("unforced");

      spoil(sim, "unforced");
      sim.storage().failForces(1);
      sim.advance(Duration.ofSeconds(2));
      var position = sim.await(orders.send("c", "later"));
      assertThat(position.offset()).isOne();
      assertThat(sim.await(table.getAtLeast("c", position))).contains("later");
      assertThat(table.scan())
          .containsExactly(new KeyValue<>("a", "forced"), new KeyValue<>("c", "later"));
      sim.settle();
      assertThat(changes)
          .containsExactlyInAnyOrder("a=unforced", "b=unforced", "a=forced", "b=∅", "c=later");
    }
  }

  /** Flips a bit where the first segment first holds a text. */
  private static void spoil(SimulatedEngine sim, String text) throws IOException {
    var id = sim.context().node().catalog().state().existingTopic(ORDERS.name()).partition(0);
    var folder = sim.storage().folder(id.folder());
    var name = "tail-0000000000";
    try (var segment = folder.openSegment(name)) {
      var content = new String(segment.read(0, (int) segment.sizeBytes()), ISO_8859_1);
      folder.flipBit(name, content.indexOf(text), 0);
    }
  }

  private static Subscription pausedBeforeThreeOrders(SimulatedEngine sim, List<String> seen) {
    var orders = sim.topic(ORDERS);
    var member = orders.group("billing").forEach(entry -> seen.add(entry.value()));
    sim.await(member.seek(Start.oldest()));
    member.pause();
    IntStream.range(0, 3).forEach(i -> sim.await(orders.send("k", Integer.toString(i))));
    return member;
  }

  private static OptionalLong committed(SimulatedEngine sim) {
    var group = sim.await(sim.engine().admin().describeGroup("billing"));
    return group.partitions().get(0).committedOffset();
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
