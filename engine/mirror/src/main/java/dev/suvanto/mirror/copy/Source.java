package dev.suvanto.mirror.copy;

import dev.suvanto.RefusedException;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.stage.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The cluster that is copied from, through Kafka's clients. Nothing here writes to it. */
final class Source implements AutoCloseable {
  private static final long STOP_CHECK_MS = 100;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "max.poll.records", "5000",
          "fetch.max.bytes", Integer.toString(16 << 20),
          "receive.buffer.bytes", "-1",
          "enable.metrics.push", "false",
          "metric.reporters", "");

  /** The mirror's promises rest on these, so they win over an application's file of configs. */
  private static final Map<String, String> FIXED =
      Map.of(
          "isolation.level", "read_committed",
          "auto.offset.reset", "none",
          "enable.auto.commit", "false",
          "allow.auto.create.topics", "false");

  final Admin admin;
  final Consumer<byte[], byte[]> consumer;
  private final BooleanSupplier stopping;
  private final Order order;
  private final Duration timeout;
  private final Clock clock;

  Source(Order order, Duration timeout, Clock clock, BooleanSupplier stopping) {
    this.order = order;
    this.timeout = timeout;
    this.clock = clock;
    this.stopping = stopping;
    var settings = new HashMap<String, Object>(DEFAULTS);
    settings.put("client.id", "suvanto-mirror-" + order.name());
    settings.putAll(order.client());
    settings.putAll(FIXED);
    settings.keySet().removeIf(config -> config.startsWith("group."));
    settings.put("bootstrap.servers", order.from());
    try {
      admin = Admin.create(settings);
    } catch (KafkaException e) {
      throw unusable(order, e);
    }
    try {
      var bytes = new ByteArrayDeserializer();
      consumer = new KafkaConsumer<>(settings, bytes, bytes);
    } catch (KafkaException e) {
      admin.close(Duration.ZERO);
      throw unusable(order, e);
    }
  }

  Set<String> topics() {
    return await(admin.listTopics().names());
  }

  /** Leaves out those that do not exist. */
  Map<String, TopicDescription> describe(Collection<String> topics) {
    var found = new HashMap<String, TopicDescription>();
    admin
        .describeTopics(topics)
        .topicNameValues()
        .forEach(
            (name, answer) ->
                unless(UnknownTopicOrPartitionException.class, answer)
                    .ifPresent(topic -> found.put(name, topic)));
    return found;
  }

  /** The latest offset is where a reader of committed records has to stop. */
  Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which) {
    var asked = partitions.stream().collect(Collectors.toMap(each -> each, each -> which));
    var committed = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
    return await(admin.listOffsets(asked, committed).all()).entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().offset()));
  }

  /** Empty if the answer is that kind of error. */
  <T> Optional<T> unless(Class<? extends KafkaException> absent, KafkaFuture<T> answer) {
    try {
      return Optional.of(await(answer));
    } catch (KafkaException e) {
      if (absent.isInstance(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Throws {@link CancellationException} if the mirror is told to stop first. */
  <T> T await(KafkaFuture<T> answer) {
    long dueMs = clock.monotonicMs() + timeout.toMillis();
    while (true) {
      try {
        return answer.get(STOP_CHECK_MS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        if (stopping.getAsBoolean()) {
          throw new CancellationException();
        } else if (clock.monotonicMs() >= dueMs) {
          throw unavailable(order, "It was waited for %,d ms.".formatted(timeout.toMillis()));
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e);
      }
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  /** A client's failure in the mirror's words. One that may pass is {@code UNAVAILABLE}. */
  static SuvantoException explain(Order order, KafkaException failure) {
    var said = String.valueOf(failure.getMessage());
    if (failure instanceof RetriableException) {
      return unavailable(order, said);
    }
    String remedy =
        failure instanceof AuthenticationException
            ? " Check the client's TLS and SASL settings."
            : failure instanceof AuthorizationException
                ? " Its user needs read, describe and describe-configs on the topics, and describe on the groups."
                : "";
    return new SuvantoException(
        "The mirror cannot read %s: %s%s".formatted(order.from(), said, remedy));
  }

  private static RefusedException unavailable(Order order, String said) {
    return new RefusedException(
        RefusedException.Reason.UNAVAILABLE,
        "The source %s does not answer. Check that it runs, and the client's security.protocol. %s"
            .formatted(order.from(), said));
  }

  /** The cause is left behind, since the parser of JAAS quotes parts of a password. */
  private static SuvantoException unusable(Order order, KafkaException failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    var said = String.valueOf(root.getMessage());
    if (said.contains("No resolvable bootstrap")) {
      return unavailable(order, said);
    }
    boolean jaas =
        Arrays.stream(root.getStackTrace())
            .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
    return new SuvantoException(
        "The mirror's client settings cannot be used: "
            + (jaas ? "sasl.jaas.config is malformed. Check its quotes and semicolon." : said));
  }
}
