package dev.suvanto.bench.harness;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Durability;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.utils.Utils;

/** A fresh engine on default settings, used through its public API. */
public final class SuvantoSide implements AutoCloseable {
  public static final int PARTITIONS = 4;

  private static final int SENDS_PER_CHECK = 1_024;

  private final Path directory;
  private final Config settings;
  private Suvanto engine;
  private int topics;

  public SuvantoSide(Method method) throws IOException {
    this(method.newDirectory());
  }

  public SuvantoSide(Path directory) {
    this(directory, ConfigFactory.empty());
  }

  SuvantoSide(Path directory, Config settings) {
    this.directory = directory;
    this.settings = settings;
    engine = Suvanto.open(directory, settings);
  }

  public static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  public Suvanto engine() {
    return engine;
  }

  public Path directory() {
    return directory;
  }

  public void restart() {
    engine.close();
    engine = Suvanto.open(directory, settings);
    await(engine.ready());
  }

  public TopicSpec<Long, byte[]> newSpec(Durability durability) {
    return TopicSpec.of("topic" + ++topics, Codec.int64(), Codec.bytes())
        .partitions(PARTITIONS)
        .durability(durability);
  }

  public <V> Topic<Long, V> create(TopicSpec<Long, V> spec) {
    var topic = engine.topic(spec);
    await(topic.ready());
    return topic;
  }

  public void delete(Topic<?, ?> topic) {
    await(engine.admin().deleteTopic(topic.spec().name()));
  }

  /** One {@code send} for each record. Returns at the last acknowledgement. */
  public static void send(Topic<Long, byte[]> topic, Records records) {
    for (int from = 0; from < records.count(); from += SENDS_PER_CHECK) {
      await(topic.whenWritable());
      send(topic, records, from, Math.min(from + SENDS_PER_CHECK, records.count()));
    }
    await(topic.flush());
  }

  private static void send(Topic<Long, byte[]> topic, Records records, int from, int to) {
    for (int i = from; i < to; i++) {
      topic.send(records.key(i), records.value(i));
    }
  }

  public static Tally read(Topic<Long, byte[]> topic) {
    var tally = new Tally();
    await(
        topic.reader().stopAtEnd().forEach(entry -> tally.add(entry.key(), entry.value())).done());
    return tally;
  }

  @Override
  public void close() throws IOException {
    engine.close();
    Utils.delete(directory.toFile());
  }
}
