package dev.suvanto.actors.group;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class AssignorTest {
  private final Map<MemberId, List<String>> members = new LinkedHashMap<>();
  private final Map<String, List<PartitionId>> topics = new LinkedHashMap<>();
  private final Map<PartitionId, MemberId> holders = new HashMap<>();

  @Property(tries = 500, seed = "21", shrinking = ShrinkingMode.OFF)
  void anySubscriptionsGetTheMostEvenAssignmentWhichThenStays(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    arrange(random, random.nextInt(1, 6), 12, random.nextInt(1, 9), 0.5);
    check();
  }

  @Property(tries = 2, seed = "22", shrinking = ShrinkingMode.OFF)
  void aHundredMembersWithSubscriptionsOfTheirOwnShareAThousandPartitions(@ForAll long seed) {
    arrange(new SplittableRandom(seed), 100, 20, 100, 0.3);
    check();
  }

  @Property(tries = 500, seed = "23", shrinking = ShrinkingMode.OFF)
  void equalSubscriptionsMoveAsFewAsCanBe(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    arrange(random, random.nextInt(1, 4), 20, random.nextInt(1, 9), 1);
    var plan = check();

    var held =
        members.keySet().stream()
            .map(id -> Collections.frequency(holders.values(), id))
            .sorted(Collections.reverseOrder())
            .toList();
    int least = 0;
    for (int rank = 0; rank < held.size(); rank++) {
      int quota = plan.size() / held.size() + (rank < plan.size() % held.size() ? 1 : 0);
      least += Math.max(0, held.get(rank) - quota);
    }
    assertThat(holders.entrySet())
        .filteredOn(hold -> !hold.getValue().equals(plan.get(hold.getKey())))
        .hasSize(least);
  }

  @Property(tries = 300, seed = "24", shrinking = ShrinkingMode.OFF)
  void preferencesCostNeitherBalanceNorStickiness(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    arrange(random, random.nextInt(1, 4), 20, random.nextInt(1, 9), 1);
    var ids = List.copyOf(members.keySet());
    var wishes = new HashMap<PartitionId, List<MemberId>>();
    topics.values().stream()
        .flatMap(List::stream)
        .forEach(each -> wishes.put(each, List.of(ids.get(random.nextInt(ids.size())))));
    var plain = check();
    var preferred = Assignor.assign(members, topics, holders, List.of(wishes));

    assertThat(preferred.keySet()).isEqualTo(plain.keySet());
    assertThat(ids.stream().map(id -> Collections.frequency(preferred.values(), id)).sorted())
        .isEqualTo(
            ids.stream().map(id -> Collections.frequency(plain.values(), id)).sorted().toList());
    assertThat(holders.entrySet().stream().filter(preferred.entrySet()::contains).count())
        .isEqualTo(holders.entrySet().stream().filter(plain.entrySet()::contains).count());
    assertThat(Assignor.assign(members, topics, preferred, List.of(wishes))).isEqualTo(preferred);
  }

  /** Early members hold the most, and some partitions are free. */
  private void arrange(
      SplittableRandom random, int topicCount, int maxPartitions, int memberCount, double reads) {
    List.<Map<?, ?>>of(members, topics, holders).forEach(Map::clear);
    for (int topic = 0; topic < topicCount; topic++) {
      var id = new UUID(0, topic);
      var name = "t" + topic;
      topics.put(
          name,
          IntStream.rangeClosed(0, random.nextInt(maxPartitions))
              .mapToObj(index -> new PartitionId(id, name, index))
              .toList());
    }
    for (int number = 0; number < memberCount; number++) {
      var member = new MemberId(new NodeSession(1, 1), number);
      var names = new ArrayList<>(topics.keySet());
      names.removeIf(name -> random.nextDouble() >= reads);
      for (var name : names) {
        requireNonNull(topics.get(name)).stream()
            .filter(partition -> random.nextInt(3) == 0)
            .forEach(partition -> holders.putIfAbsent(partition, member));
      }
      names.add("missing");
      members.put(member, names);
    }
  }

  private Map<PartitionId, MemberId> check() {
    var plan = Assignor.assign(members, topics, holders, List.of());
    var read = new HashSet<PartitionId>();
    members
        .values()
        .forEach(names -> names.forEach(name -> read.addAll(topics.getOrDefault(name, List.of()))));
    assertThat(plan.keySet()).isEqualTo(read);
    plan.forEach((partition, owner) -> assertThat(members.get(owner)).contains(partition.topic()));

    var owned = new HashMap<MemberId, List<String>>();
    plan.forEach(
        (partition, owner) ->
            owned.computeIfAbsent(owner, first -> new ArrayList<>()).add(partition.topic()));
    members.keySet().forEach(member -> checkNoChainFrom(member, owned));
    assertThat(Assignor.assign(members, topics, plan, List.of())).isEqualTo(plan);
    return plan;
  }

  /** An assignment is the most even one exactly if no chain of gifts leads two or more down. */
  private void checkNoChainFrom(MemberId start, Map<MemberId, List<String>> owned) {
    var load = owned.getOrDefault(start, List.of());
    var offered = new HashSet<>(load);
    var next = new ArrayDeque<>(offered);
    var unreached = new LinkedHashMap<>(members);
    while (!next.isEmpty()) {
      var topic = next.remove();
      for (var member : List.copyOf(unreached.keySet())) {
        if (requireNonNull(members.get(member)).contains(topic)) {
          unreached.remove(member);
          var own = owned.getOrDefault(member, List.of());
          assertThat(own).hasSizeGreaterThanOrEqualTo(load.size() - 1);
          own.stream().filter(offered::add).forEach(next::add);
        }
      }
    }
  }
}
