package dev.suvanto.members;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Entities;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.journal.Event;
import dev.suvanto.persistence.journal.StoredEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The application's journal while its leaders are killed, paused and cut off. */
class JournalFailoverTest {
  private static final String TOPIC = Entities.EVENTS + "Account";
  private static final String SETTINGS =
      "suvanto.journal { partitions = 1, checkpoint-after = 1k }";

  private Members members;
  private PartitionId partition;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 4));
  }

  private void start(long seed) {
    members = new Members(seed, SETTINGS);
    partition = members.await(members.node(Members.GUEST).entities().topic(TOPIC)).partition(0);
    members.awaitInSync();
  }

  private CompletableFuture<Answer> append(int member, String key, long number, String writer) {
    var events = List.of(new Event(number, writer, List.of("t"), new byte[0], new byte[50]));
    var append = new Question.Append(key, number - 1, events, false);
    return members.node(member).entities().ask(partition, append);
  }

  private Answer.Page recall(int member, String key) {
    var recall = new Question.Recall(key, 1, Long.MAX_VALUE, Question.Recall.HEAD, false);
    return (Answer.Page) members.await(members.node(member).entities().ask(partition, recall));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void ofTwoWritersOnlyOneExtendsAnEntityAndALoneWriterNeverFails(long seed) {
    start(seed);
    var random = new Random(seed);
    var winners = new ArrayList<String>();
    var followed = new ArrayList<StoredEvent>();
    follow(0, followed);
    for (int number = 1; number <= 12; number++) {
      int leader = members.leaderOf(TOPIC, 0);
      var near = append(leader, "both", number, "near" + number);
      var far = append(Members.GUEST, "both", number, "far" + number);
      var lone = append(Members.GUEST, "lone", number, "lone");
      members.advanceMs(random.nextInt(4));
      int trouble = random.nextInt(5);
      switch (trouble) {
        case 0 -> members.crash(leader);
        case 1 -> members.pause(leader, Duration.ofSeconds(6));
        case 2 -> members.isolate(leader);
        case 3 -> members.stop(leader);
        default -> members.await(members.node(leader).partitions().compact(partition));
      }
      members.until(() -> far.isDone() && lone.isDone());
      members.network.heal();
      if (trouble == 0 || trouble == 3) {
        members.start(leader);
      }
      members.until(near::isDone);
      members.awaitInSync();

      assertThat(lone).isCompleted();
      assertThat(near.isCompletedExceptionally() || far.isCompletedExceptionally()).isTrue();
      winners.add((far.isCompletedExceptionally() ? "near" : "far") + number);
    }

    for (int member : Members.ALL) {
      assertThat(recall(member, "both").events().stream().map(each -> each.event().writer()))
          .containsExactlyElementsOf(winners);
    }
    members.until(() -> followed.size() >= 24);
    for (var key : List.of("both", "lone")) {
      assertThat(followed.stream().filter(e -> e.key().equals(key)).map(StoredEvent::sequenceNr))
          .containsExactlyElementsOf(LongStream.rangeClosed(1, 12).boxed().toList());
    }
  }

  @Test
  void deletionsAndLargeSnapshotsOutliveTheirLeader() {
    start(1);
    var entities = members.node(Members.GUEST).entities();
    var snapshots = members.await(entities.topic(Entities.SNAPSHOTS)).partition(0);
    var state = new byte[Batch.MAX_BYTES + 1];
    new Random(1).nextBytes(state);
    LongStream.rangeClosed(1, 3).forEach(n -> members.await(append(Members.GUEST, "a", n, "w")));
    members.await(entities.ask(snapshots, new Question.Save("a", 2, 5, state)));
    members.await(entities.ask(snapshots, new Question.Save("a", 3, 6, new byte[1])));
    var third = new Question.Criteria(3, 3, 0, 9);
    members.await(entities.ask(snapshots, new Question.Forget("a", third)));
    members.await(entities.ask(partition, new Question.DeleteTo("a", 2)));

    for (var topic : List.of(TOPIC, Entities.SNAPSHOTS)) {
      int leader = members.leaderOf(topic, 0);
      members.await(members.on(leader).admin().compact(topic));
      members.crash(leader);
      members.until(() -> !List.of(leader, -1).contains(members.leaderOf(topic, 0)));

      var load = new Question.Load("a", new Question.Criteria(0, 9, 0, 9));
      var loaded = (Answer.Snapshot) members.await(entities.ask(snapshots, load));
      assertThat(Arrays.equals(loaded.value(), state)).isTrue();
      assertThat(recall(Members.GUEST, "a").events().stream().map(StoredEvent::sequenceNr))
          .containsExactly(3L);
      assertThat(members.await(entities.ask(partition, new Question.ListKeys(Optional.empty(), 9))))
          .isEqualTo(new Answer.Keys(List.of("a")));
      members.start(leader);
      members.awaitInSync();
    }
  }

  private void follow(long offset, List<StoredEvent> into) {
    var scan = new Question.Scan(offset, new Question.Slices("", 0, 1023), true);
    members
        .node(Members.GUEST)
        .entities()
        .ask(partition, scan)
        .thenAccept(
            answer -> {
              var stretch = (Answer.Stretch) answer;
              into.addAll(stretch.events());
              follow(stretch.nextOffset(), into);
            });
  }
}
