package dev.suvanto.reading;

import static dev.suvanto.reading.Shop.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Commits;
import dev.suvanto.Committable;
import dev.suvanto.Delivery;
import dev.suvanto.Entry;
import dev.suvanto.Group;
import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.ReadFailedException;
import dev.suvanto.Start;
import dev.suvanto.Subscription;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.codec.Codec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.testkit.typed.javadsl.TestProbe;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.stream.javadsl.AsPublisher;
import org.apache.pekko.stream.javadsl.Keep;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.apache.pekko.stream.testkit.javadsl.TestSink;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a real engine, with real threads. Each test has a topic and a group of its own. */
class ActorsAndStreamsTest {
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @TempDir static Path directory;
  private static ActorTestKit kit;
  private static ActorSystem<?> system;
  private static Suvanto engine;

  private final String name = "t" + NAMES.incrementAndGet();
  private final Topic<String, Integer> topic =
      engine.topic(TopicSpec.of(name, Codec.utf8(), Codec.int32()));
  private final Group<String, Integer> group = topic.group(name);

  @BeforeAll
  static void start() {
    kit =
        ActorTestKit.create(
            ConfigFactory.parseMap(
                Map.of(
                    "suvanto.directory", directory.toString(),
                    "suvanto.consumer.max-batch-entries", 3,
                    "suvanto.consumer.stream-grace", "2s",
                    "pekko.test.single-expect-default", "30s",
                    "pekko.actor.testkit.typed.single-expect-default", "30s",
                    "pekko.actor.testkit.typed.system-shutdown-default", "30s")));
    system = kit.system();
    engine = Suvanto.get(system);
  }

  @AfterAll
  static void stop() {
    kit.shutdownTestKit();
  }

  @BeforeEach
  void sendTen() {
    result(topic.sendAll(range(0, 10).stream().map(i -> Outgoing.of("k" + i, i)).toList()));
  }

  private static <T> T result(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  private static List<Integer> values(Delivery<String, Integer> delivery) {
    return delivery.entries().stream().map(Entry::value).toList();
  }

  private GroupDescription describe() {
    return result(engine.admin().describeGroup(name));
  }

  private void assertLeftAt(long offset) {
    var description = describe();
    assertThat(description.members()).isEmpty();
    assertThat(description.partitions().get(0).committedOffset()).hasValue(offset);
  }

  @Test
  void anAckEarnsTheNextBatchAndOnlyTheFirstAnswerCounts() {
    TestProbe<Delivery<String, Integer>> actor = kit.createTestProbe();
    var member = group.deliverTo(actor.ref());
    var first = actor.receiveMessage();
    first.ack();
    var second = actor.receiveMessage();
    first.ack();
    var drained = member.drain();
    second.ack();
    result(drained);

    assertThat(first.subscription()).isSameAs(member);
    assertThat(group.name()).isEqualTo(name);
    assertThat(values(first)).isEqualTo(range(0, 3));
    assertThat(values(second)).isEqualTo(range(3, 6));
    assertLeftAt(6);
  }

  private GroupDescription.Partition awaitState(GroupDescription.State state, long offset) {
    return kit.createTestProbe()
        .awaitAssert(
            PATIENCE,
            () -> {
              var row = describe().partitions().stream().findFirst();
              assertThat(row.map(GroupDescription.Partition::state)).contains(state);
              assertThat(row.orElseThrow().atOffset()).hasValue(offset);
              return row.orElseThrow();
            });
  }

  @Test
  void aDescriptionNamesTheBatchThatAnActorHasNotAcknowledged() {
    TestProbe<Delivery<String, Integer>> actor = kit.createTestProbe();
    var member = group.deliverTo(actor.ref());
    actor.receiveMessage().ack();

    assertThat(awaitState(GroupDescription.State.UNACKNOWLEDGED, 3).waitingOn()).contains("ack()");
    member.abandon();
  }

  @Test
  void aDescriptionTellsAStreamWithoutDemandFromOneThatKeepsAnEntry() {
    var stream =
        group.source().toMat(Sink.asPublisher(AsPublisher.WITHOUT_FANOUT), Keep.both()).run(system);
    result(stream.first().ready());
    assertThat(awaitState(GroupDescription.State.NO_DEMAND, 0).waitingOn()).contains("downstream");

    Source.fromPublisher(stream.second()).runWith(Sink.ignore(), system);
    assertThat(awaitState(GroupDescription.State.HANDLING, 0).waitingOn()).contains("receipt");
    stream.first().abandon();
  }

  @Test
  void whatADeadActorHadNotAcknowledgedGoesToAnother() {
    TestProbe<Delivery<String, Integer>> doomed = kit.createTestProbe();
    TestProbe<Delivery<String, Integer>> heir = kit.createTestProbe();
    var member = group.deliverTo(doomed.ref());
    doomed.receiveMessage().ack();
    doomed.receiveMessage();
    group.deliverTo(heir.ref());
    doomed.stop();

    assertThat(values(heir.receiveMessage())).isEqualTo(range(3, 6));
    result(member.done());
    heir.stop();
  }

  @Test
  void aMemberBehindAMessageAdapterLeavesWithItsActor() {
    var member = new CompletableFuture<Subscription>();
    kit.spawn(
        Behaviors.<Optional<Delivery<String, Integer>>>setup(
            context -> {
              member.complete(
                  group.deliverTo(context.messageAdapter(Delivery.type(), Optional::of)));
              return Behaviors.receiveMessage(
                  message -> {
                    message.orElseThrow().ack();
                    return Behaviors.stopped();
                  });
            }));
    result(result(member).done());

    assertLeftAt(3);
  }

  @Test
  void aBatchThatAnActorFailsComesAgain() {
    TestProbe<Delivery<String, Integer>> actor = kit.createTestProbe();
    var reader = topic.reader().stopAfter(3).deliverTo(actor.ref());
    actor.receiveMessage().fail(new IllegalStateException("not now"));
    var again = actor.receiveMessage();
    again.ack();

    assertThat(values(again)).isEqualTo(range(0, 3));
    result(reader.done());
  }

  @Test
  void aReadersStreamEndsAtTheEnd() {
    var values = topic.reader().stopAtEnd().source().map(Entry::value).runWith(Sink.seq(), system);

    assertThat(result(values)).isEqualTo(range(0, 10));
  }

  @Test
  void aStreamThatCompletesHasCommittedAndLeft() {
    var charged = new ConcurrentLinkedQueue<Integer>();
    result(
        group
            .stopAtEnd()
            .source()
            .via(Commits.filter(entry -> entry.value() % 2 == 0))
            .mapAsyncUnordered(
                4, order -> order.mapAsync(entry -> CompletableFuture.supplyAsync(entry::value)))
            .map(order -> order.map(charged::add))
            .runWith(Commits.sink(), system));

    assertThat(charged).containsExactlyInAnyOrder(0, 2, 4, 6, 8);
    assertLeftAt(10);
  }

  @Test
  void whatAStreamHasFinishedIsCommittedWhileItsThreadIsBlocked() {
    var gates = Map.of(3, new CompletableFuture<Void>(), 7, new CompletableFuture<Void>());
    var done =
        group
            .stopAtEnd()
            .source()
            .map(
                element -> {
                  Optional.ofNullable(gates.get(element.value().value()))
                      .ifPresent(ActorsAndStreamsTest::result);
                  return element;
                })
            .runWith(Commits.sink(), system);

    for (int blockedAt : List.of(3, 7)) {
      awaitState(GroupDescription.State.HANDLING, blockedAt);
      kit.createTestProbe()
          .awaitAssert(
              PATIENCE,
              () ->
                  assertThat(describe().partitions().get(0).committedOffset()).hasValue(blockedAt));
      gates.get(blockedAt).complete(null);
    }
    result(done);
    assertLeftAt(10);
  }

  @Test
  void theResultOfAnEmptyStreamCompletesOutsideItsActor() {
    var running =
        Source.<Committable<String>>maybe().toMat(Commits.sink(), Keep.both()).run(system);
    var callers = running.second().thenApply(done -> List.of(new Throwable().getStackTrace()));
    running.first().complete(Optional.empty());

    assertThat(result(callers)).noneMatch(frame -> frame.getClassName().contains("pekko.stream"));
  }

  @Test
  void theResultOfASendingSinkCompletesOutsideItsActor() {
    var running = Source.<Integer>maybe().toMat(topic.sink(value -> "k"), Keep.both()).run(system);
    var callers = running.second().thenApply(done -> List.of(new Throwable().getStackTrace()));
    running.first().complete(Optional.empty());

    assertThat(result(callers)).noneMatch(frame -> frame.getClassName().contains("pekko.stream"));
  }

  @Test
  void aStreamThatIsCancelledCommitsWhatWasFinished() {
    result(group.source().async().take(4).runWith(Commits.sink(), system));

    assertLeftAt(4);
  }

  @Test
  void aStreamThatFailsCommitsWhatWasFinished() {
    var stream =
        group
            .source()
            .map(order -> order.map(entry -> 1 / (entry.value() - 6)))
            .runWith(Commits.sink(), system);

    assertThatThrownBy(() -> result(stream)).hasRootCauseInstanceOf(ArithmeticException.class);
    assertLeftAt(6);
  }

  @Test
  void anEntryThatNeverArrivesHoldsTheCommitBackUnlessOrderIsPromised() {
    var gappy = group.stopAtEnd().source().filter(order -> order.value().value() != 2);

    result(gappy.runWith(Commits.sink(), system));
    assertLeftAt(2);
    result(gappy.runWith(Commits.orderedSink(), system));
    assertLeftAt(10);
  }

  @Test
  void aStreamWithoutTheSinkStillLeaves() {
    result(group.source().take(2).to(Sink.ignore()).run(system).done());

    assertLeftAt(0);
  }

  @Test
  void aSeekTakesBackWhatAStreamHasNotEmitted() {
    var running = group.source().toMat(TestSink.create(system), Keep.both()).run(system);
    var stream = running.second();
    stream.requestNext().receipt().finish();
    result(running.first().seek(Start.offset(7)));
    var next = stream.requestNext();
    next.receipt().finish();
    stream.cancel();
    result(running.first().done());

    assertThat(next.value().value()).isEqualTo(7);
    assertLeftAt(8);
  }

  @Test
  void aStreamFailsWithItsSubscription() {
    var stream = topic.reader().startAt(Start.offset(99)).source().runWith(Sink.ignore(), system);

    assertThatThrownBy(() -> result(stream)).hasCauseInstanceOf(ReadFailedException.class);
  }

  @Test
  void aHandlerThatBlocksHoldsUpNeitherItsControlsNorAnotherGroup() {
    var entered = new CompletableFuture<Void>();
    var release = new CountDownLatch(1);
    var member =
        group.forEach(
            entry -> {
              if (entry.value() == 4) {
                entered.complete(null);
                release.await();
              }
            });
    result(entered);
    result(topic.group(name + "-other").stopAtEnd().forEach(entry -> {}).done());
    await()
        .atMost(PATIENCE)
        .until(() -> describe().partitions().get(0).committedOffset().orElse(0) == 4);
    var drained = member.drain();
    assertThat(member.status().get(0).nextOffset()).hasValue(4);
    release.countDown();
    result(drained);

    assertLeftAt(5);
  }

  @Test
  void fatalErrorsOfUsersCodeLeaveTheSystemRunning() {
    var stream =
        engine
            .topic(
                TopicSpec.of(
                    name,
                    Codec.utf8(),
                    Codec.<Integer>of(
                        value -> new byte[0],
                        bytes -> {
                          throw new NoClassDefFoundError("Order");
                        })))
            .reader()
            .onError(OnError.fail())
            .source()
            .runWith(Sink.ignore(), system);
    var member =
        group
            .onError(OnError.fail().retries(0))
            .forEach(
                entry -> {
                  throw new StackOverflowError();
                });

    assertThatThrownBy(() -> result(stream)).hasRootCauseInstanceOf(NoClassDefFoundError.class);
    assertThatThrownBy(() -> result(member.done()))
        .hasRootCauseInstanceOf(StackOverflowError.class);
    assertThat(result(topic.send("k", 10)).offset()).isEqualTo(10);
  }

  @Test
  void aHandlerNeedsNoLocksWhileMembersComeAndGo() {
    var wide =
        engine.topic(TopicSpec.of(name + "-wide", Codec.utf8(), Codec.int32()).partitions(8));
    var lists = new ArrayList<List<Integer>>();
    var members = new ArrayDeque<Subscription>();
    for (int round = 0; round < 20; round++) {
      var own = new ArrayList<Integer>();
      lists.add(own);
      members.add(wide.group(name).forEach(entry -> own.add(entry.value())));
      range(round * 2000, round * 2000 + 2000).forEach(value -> wide.send("k" + value, value));
      result(wide.flush());
      if (members.size() > 3) {
        result(members.remove().drain());
      }
    }
    await().atMost(PATIENCE).until(() -> describe().lag() == 0);
    members.forEach(member -> result(member.drain()));

    assertThat(lists.stream().flatMap(List::stream).sorted().toList()).isEqualTo(range(0, 40_000));
  }
}
