package dev.suvanto.tests.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Durability;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.kafka.KafkaListener;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.RetentionCriteria;
import org.awaitility.Awaitility;

/** Every feature at once, on topics that keep a bounded amount, with clients that come and go. */
final class MixedLoad {
  private static final int KEYS = 20_000;
  private static final int ENTITIES = 200;
  private static final Duration KEPT = Duration.ofSeconds(30);
  private static final TopicSpec<Long, byte[]> EVENTS =
      spec("events").retention(KEPT).durability(Durability.MEMORY);
  private static final TopicSpec<Long, byte[]> COPIES = spec("copies").retention(KEPT);
  private static final TopicSpec<Long, byte[]> LATEST = spec("latest").compacted();
  private static final TopicSpec<Long, Long> TOTALS =
      TopicSpec.of("totals", Codec.int64(), Codec.int64()).compacted();
  private static final TopicSpec<Windowed<Long>, Long> WINDOWS =
      TopicSpec.of("windows", Windowed.codec(Codec.int64()), Codec.int64()).retention(KEPT);

  private final SplittableRandom random = new SplittableRandom(1);
  private final AtomicLong handled = new AtomicLong();
  private final ActorSystem system;
  private final Suvanto engine;
  private final KafkaListener listener;
  private final Topic<Long, byte[]> events;
  private final Topic<Long, byte[]> copies;
  private final Topic<Long, byte[]> latest;
  private final List<Job> jobs;
  private long sent;

  MixedLoad(ActorSystem system) {
    this.system = system;
    engine = Suvanto.get(system);
    events = engine.topic(EVENTS);
    copies = engine.topic(COPIES);
    latest = engine.topic(LATEST);
    listener = KafkaListener.start(engine, "127.0.0.1:0");
    await(listener.ready());
    events.group("steady").forEach(entry -> handled.incrementAndGet());
    events
        .group("copier")
        .transform(
            (entry, out) -> {
              if (entry.key() % 10 == 0) {
                out.send(copies, entry.key(), entry.value());
              }
            });
    jobs =
        List.of(
            engine.run(Pipeline.named("totals").from(EVENTS).groupByKey().count("all").to(TOTALS)),
            engine.run(
                Pipeline.named("windows")
                    .from(EVENTS)
                    .recordTime()
                    .groupByKey()
                    .window(Windows.tumbling(Duration.ofSeconds(5)).grace(Duration.ofSeconds(5)))
                    .count("recent")
                    .emitOnClose()
                    .to(WINDOWS)));
    await(jobs.get(1).caughtUp());
    // Every closed window leaves a tombstone, which by default stays for a day.
    await(
        engine
            .admin()
            .alterTopic(
                "pipeline.windows.recent.changelog",
                Map.of("delete.retention.ms", "30000"),
                Set.of()));
  }

  /** One round of everything. */
  void step(long number) throws Exception {
    var visitor =
        events.group("visitors").startAt(Start.newest()).skipDeleted().forEach(entry -> {});
    for (int i = 0; i < 10_000; i++, sent++) {
      events.send(key(), value());
      if (i % 5 == 0) {
        latest.send(key(), value());
      }
    }
    await(events.flush());
    transact(number);
    persist();
    var passing = engine.topic(spec("passing-" + number));
    await(passing.send(key(), value()));
    await(passing.group("passing-" + number).stopAtEnd().forEach(entry -> {}).done());
    await(engine.admin().deleteGroup("passing-" + number));
    await(engine.admin().deleteTopic(passing.spec().name()));
    await(visitor.drain());
    if (number % 10 == 0) {
      try (var table = await(engine.table(LATEST).ready())) {
        assertThat(table.size()).isPositive();
      }
      visitAsKafkasClients();
    }
  }

  /** A load that had stopped would be flat too. */
  void checkThatAllWasHandled() {
    jobs.forEach(job -> await(job.caughtUp()));
    Awaitility.await().until(() -> handled.get() == sent);
    try (var totals = await(engine.table(TOTALS).ready())) {
      assertThat(LongStream.range(0, KEYS).map(key -> totals.get(key).orElse(0L)).sum())
          .isEqualTo(sent);
    }
  }

  private void transact(long number) {
    var transactor = engine.transactor("transactor-" + number % 8);
    for (int i = 0; i < 20; i++) {
      var transaction = transactor.begin();
      await(transaction.send(copies, key(), value()));
      await(i % 4 == 0 ? transaction.abort() : transaction.commit());
    }
    await(transactor.close());
  }

  private void persist() {
    var entity =
        Adapter.toClassic(Adapter.spawnAnonymous(system, new Counter(random.nextInt(ENTITIES))));
    var stored = Stream.generate(CompletableFuture<Long>::new).limit(30).toList();
    stored.forEach(command -> entity.tell(command, entity));
    stored.forEach(MixedLoad::await);
    await(Patterns.gracefulStop(entity, Duration.ofMinutes(1)));
  }

  private void visitAsKafkasClients() throws Exception {
    var settings =
        Map.<String, Object>of(
            "bootstrap.servers",
            listener.bootstrapServers(),
            "group.id",
            "kafka",
            "auto.offset.reset",
            "earliest");
    try (var producer =
            new KafkaProducer<>(settings, new LongSerializer(), new ByteArraySerializer());
        var consumer =
            new KafkaConsumer<>(settings, new LongDeserializer(), new ByteArrayDeserializer())) {
      producer.send(new ProducerRecord<>(COPIES.name(), key(), value())).get();
      consumer.subscribe(List.of(COPIES.name()));
      assertThat(consumer.poll(Duration.ofMinutes(1))).isNotEmpty();
    }
  }

  private long key() {
    return random.nextInt(KEYS);
  }

  private byte[] value() {
    var value = new byte[100];
    random.nextBytes(value);
    return value;
  }

  private static TopicSpec<Long, byte[]> spec(String name) {
    return TopicSpec.of(name, Codec.int64(), Codec.bytes()).partitions(4);
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(2, TimeUnit.MINUTES).join();
  }

  private static final class Counter
      extends EventSourcedBehavior<CompletableFuture<Long>, Long, Long> {
    Counter(int id) {
      super(PersistenceId.of("Counter", Integer.toString(id)));
    }

    @Override
    public Long emptyState() {
      return 0L;
    }

    @Override
    public CommandHandler<CompletableFuture<Long>, Long, Long> commandHandler() {
      return (count, stored) ->
          Effect().persist(1L).thenRun((Long after) -> stored.complete(after));
    }

    @Override
    public EventHandler<Long, Long> eventHandler() {
      return Long::sum;
    }

    @Override
    public RetentionCriteria retentionCriteria() {
      return RetentionCriteria.snapshotEvery(20, 1).withDeleteEventsOnSnapshot();
    }
  }
}
