package dev.suvanto.engine.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import com.typesafe.config.ConfigFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.persistence.AtomicWrite;
import org.apache.pekko.persistence.JournalProtocol;
import org.apache.pekko.persistence.Persistence;
import org.apache.pekko.persistence.PersistentEnvelope;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.journal.EventSeq;
import org.apache.pekko.persistence.journal.ReadEventAdapter;
import org.apache.pekko.persistence.journal.Tagged;
import org.apache.pekko.testkit.javadsl.TestKit;

/** An application with the plugins turned on, spoken to in the messages that entities use. */
final class Host implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Reads a stored number as two events. */
  public static final class Doubling implements ReadEventAdapter {
    @Override
    public EventSeq fromJournal(Object event, String manifest) {
      return EventSeq.create(event + "a", event + "b");
    }
  }

  final ActorSystem system;

  Host(Path directory, String settings) {
    var config =
        """
        pekko.persistence.journal.plugin = suvanto.journal
        pekko.persistence.snapshot-store.plugin = suvanto.snapshot-store
        pekko.loglevel = off
        suvanto.directory = "%s"
        suvanto.journal.event-adapters.doubling = "%s"
        suvanto.journal.event-adapter-bindings."java.lang.Integer" = doubling
        """
            .formatted(directory, Doubling.class.getName());
    system =
        ActorSystem.create(
            "host",
            ConfigFactory.parseString(config + settings).withFallback(ConfigFactory.load()));
  }

  static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  static PersistentRepr event(String id, long sequenceNr, Object payload) {
    return PersistentRepr.apply(payload, sequenceNr, id, "", false, ActorRef.noSender(), "writer");
  }

  static Tagged tagged(Object payload, String... tags) {
    return new Tagged(payload, Set.of(tags));
  }

  static AtomicWrite atomic(PersistentRepr... events) {
    return new AtomicWrite(asScala(List.of(events)).toList());
  }

  /** The journal's answer for each event. */
  List<Object> write(AtomicWrite... writes) {
    var probe = new TestKit(system);
    var all = asScala(List.<PersistentEnvelope>of(writes)).toList();
    journal().tell(new JournalProtocol.WriteMessages(all, probe.getRef(), 1), probe.getRef());
    probe.expectMsgClass(PATIENCE, JournalProtocol.Response.class);
    return probe.receiveN(Stream.of(writes).mapToInt(AtomicWrite::size).sum(), PATIENCE);
  }

  /** Starts a write, as an entity does that stops before it is answered. */
  void abandon(AtomicWrite... writes) {
    var all = asScala(List.<PersistentEnvelope>of(writes)).toList();
    var nobody = system.deadLetters();
    journal().tell(new JournalProtocol.WriteMessages(all, nobody, 1), nobody);
  }

  void persist(String id, long first, Object... payloads) {
    var writes =
        IntStream.range(0, payloads.length)
            .mapToObj(i -> atomic(event(id, first + i, payloads[i])));
    assertThat(write(writes.toArray(AtomicWrite[]::new)))
        .hasOnlyElementsOfType(JournalProtocol.WriteMessageSuccess.class);
  }

  /** The replayed events, then the highest sequence number or the failure. */
  List<Object> replay(String id, long from, long to, long max) {
    var probe = new TestKit(system);
    journal()
        .tell(
            new JournalProtocol.ReplayMessages(from, to, max, id, probe.getRef()), probe.getRef());
    var replayed = new ArrayList<>();
    while (true) {
      var next = probe.expectMsgClass(PATIENCE, Object.class);
      if (next instanceof JournalProtocol.ReplayedMessage message) {
        replayed.add(message.persistent());
      } else {
        replayed.add(
            next instanceof JournalProtocol.RecoverySuccess end ? end.highestSequenceNr() : next);
        return replayed;
      }
    }
  }

  /** As {@link #replay}, with each event's payload. */
  List<Object> payloads(String id, long from, long to, long max) {
    return replay(id, from, to, max).stream()
        .map(each -> each instanceof PersistentRepr event ? event.payload() : each)
        .toList();
  }

  List<Object> payloads(String id) {
    return payloads(id, 1, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  void deleteTo(String id, long to) {
    var probe = new TestKit(system);
    journal().tell(new JournalProtocol.DeleteMessagesTo(id, to, probe.getRef()), probe.getRef());
    probe.expectMsgClass(PATIENCE, org.apache.pekko.persistence.DeleteMessagesSuccess.class);
  }

  Object askSnapshotStore(Object request) {
    var probe = new TestKit(system);
    Persistence.get(system)
        .snapshotStoreFor("", ConfigFactory.empty())
        .tell(request, probe.getRef());
    return probe.expectMsgClass(PATIENCE, Object.class);
  }

  private ActorRef journal() {
    return Persistence.get(system).journalFor("", ConfigFactory.empty());
  }

  @Override
  public void close() {
    system.terminate();
    await(system.getWhenTerminated());
  }
}
