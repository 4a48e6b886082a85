package dev.suvanto.actors.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ClassicError;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Kafka's members doing anything in any order, between crashes. */
class ClassicMishapsTest {
  @Property(tries = 60, seed = "31", shrinking = ShrinkingMode.OFF)
  void noCallBreaksTheCoordinatorAndTheGroupSettlesAfterwards(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    var node = new SeededNode(seed);
    var partition = node.topic("orders", 1).get(0);
    var members =
        IntStream.range(0, 4)
            .mapToObj(i -> new KafkaProbe(node, i < 2 ? Optional.of("pod") : Optional.empty()))
            .toList();
    Optional<Long> committed = Optional.empty();
    for (long step = 0; step < 150; step++) {
      var member = members.get(random.nextInt(members.size()));
      switch (random.nextInt(12)) {
        case 0, 1, 2, 3 -> assertThat(member.join().joining).isNotCompletedExceptionally();
        case 4, 5 ->
            assertThat(member.sync(Map.of(member.id, member.metadata)))
                .isNotCompletedExceptionally();
        case 6 ->
            committed =
                member.commit(partition, step) == ClassicError.NONE ? Optional.of(step) : committed;
        case 7 -> member.leave();
        case 8 -> member.id = "";
        case 9 ->
            member.protocols =
                List.of("range", "sticky", "range")
                    .subList(random.nextInt(2), 2 + random.nextInt(2));
        case 10 -> node.advanceSeconds(random.nextInt(15));
        default -> {
          var before = describe(node);
          node.powerCut();
          assertThat(describe(node)).isEqualTo(before);
        }
      }
    }
    node.advanceSeconds(90);
    assertThat(node.describe().members()).isEmpty();
    var positions = node.await(node.groups().positions(SeededNode.GROUP)).committed();
    assertThat(Optional.ofNullable(positions.get(partition)).map(at -> at.position().offset()))
        .isEqualTo(committed);
    var last = new KafkaProbe(node).join();
    assertThat(last.sync(Map.of()).getNow(null)).isInstanceOf(ClassicAnswer.Synced.class);
  }

  private static ClassicAnswer describe(SeededNode node) {
    return node.await(node.groups().classic().call(SeededNode.GROUP, new ClassicCall.Describe()));
  }
}
