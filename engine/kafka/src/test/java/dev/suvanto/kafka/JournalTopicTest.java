package dev.suvanto.kafka;

import static dev.suvanto.kafka.Served.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.persistence.AbstractPersistentActor;
import org.apache.pekko.persistence.DeleteMessagesSuccess;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application's journal as Kafka's clients see it. */
class JournalTopicTest {
  private static final String TOPIC = "__journal.Cart";
  private static final TopicPartition PARTITION = new TopicPartition(TOPIC, 0);

  private ActorSystem system;
  private String address;

  /** Persists an event, or with a number deletes the events up to it. */
  private record Order(Object what, CompletableFuture<Void> done) {}

  private static final class Cart extends AbstractPersistentActor {
    private CompletableFuture<Void> deleting;

    @Override
    public String persistenceId() {
      return "Cart|" + getSelf().path().name();
    }

    @Override
    public Receive createReceiveRecover() {
      return receiveBuilder().matchAny(event -> {}).build();
    }

    @Override
    public Receive createReceive() {
      return receiveBuilder()
          .match(Order.class, this::onOrder)
          .match(DeleteMessagesSuccess.class, deleted -> deleting.complete(null))
          .build();
    }

    private void onOrder(Order order) {
      if (order.what() instanceof Long last) {
        deleting = order.done();
        deleteMessages(last);
      } else {
        persist(order.what(), stored -> order.done().complete(null));
      }
    }
  }

  @BeforeEach
  void start(@TempDir Path directory) {
    var settings =
        Map.of(
            "pekko.persistence.journal.plugin", "suvanto.journal",
            "pekko.persistence.snapshot-store.plugin", "suvanto.snapshot-store",
            "pekko.loglevel", "off",
            "suvanto.directory", directory.toString());
    system =
        ActorSystem.create(
            "shop", ConfigFactory.parseMap(settings).withFallback(ConfigFactory.load()));
    address = KafkaListener.start(Suvanto.get(system), "127.0.0.1:0").bootstrapServers();
  }

  @AfterEach
  void stop() {
    system.terminate();
    await(system.getWhenTerminated());
  }

  private ActorRef cart(String name) {
    return system.actorOf(Props.create(Cart.class, Cart::new), name);
  }

  private static void order(ActorRef cart, Object... orders) {
    for (var what : orders) {
      var order = new Order(what, new CompletableFuture<>());
      cart.tell(order, ActorRef.noSender());
      await(order.done());
    }
  }

  /** Skips the serializer's id and the manifest. */
  private static String event(byte[] value) {
    int start = 2 * Integer.BYTES + ByteBuffer.wrap(value).getInt(Integer.BYTES);
    return new String(value, start, value.length - start, UTF_8);
  }

  /** Ends only if the consumer gets past the journal's own notes, to the very end. */
  private List<String> readAll(String isolation) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            address,
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            "20",
            "isolation.level",
            isolation);
    var events = new ArrayList<String>();
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(PARTITION));
      long end = consumer.endOffsets(List.of(PARTITION)).get(PARTITION);
      while (consumer.position(PARTITION) < end) {
        for (var record : consumer.poll(Duration.ofMillis(20))) {
          events.add(record.key() + " " + event(record.value()));
        }
      }
    }
    return events;
  }

  @Test
  void aConsumerGetsTheEventsAndNothingElseBeforeAndAfterAPurge() {
    var ann = cart("ann");
    order(ann, "tea", "milk");
    order(cart("bob"), "rye");
    order(ann, 1L, "salt", 2L);

    assertThat(readAll("read_uncommitted"))
        .containsExactly("ann tea", "ann milk", "bob rye", "ann salt");

    await(Suvanto.get(system).admin().compact(TOPIC));
    assertThat(readAll("read_committed")).containsExactly("bob rye", "ann salt");
  }

  @Test
  void itIsTheOnlyInternalTopicInSightAndCannotBeChanged() throws Exception {
    order(cart("ann"), "tea");
    try (var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", address));
        var raw = new RawClient(address)) {
      assertThat(admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get())
          .containsExactly(TOPIC);
      assertThat(Requests.store(raw, TOPIC, Requests.batchOf(1)))
          .isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
      for (var change :
          List.of(
              admin.deleteRecords(Map.of(PARTITION, RecordsToDelete.beforeOffset(1))).all(),
              admin.createPartitions(Map.of(TOPIC, NewPartitions.increaseTo(2))).all(),
              admin.deleteTopics(List.of(TOPIC)).all())) {
        assertThatThrownBy(change::get).hasCauseInstanceOf(InvalidTopicException.class);
      }
    }
    assertThat(readAll("read_uncommitted")).containsExactly("ann tea");
  }
}
