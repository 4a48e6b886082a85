package dev.suvanto.engine;

import dev.suvanto.Group;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.Reader;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.engine.producer.Sender;
import dev.suvanto.engine.producer.SendingSink;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.pekko.Done;
import org.apache.pekko.stream.javadsl.Sink;
import org.jspecify.annotations.Nullable;

/** Joins the writing and the reading of one topic. */
final class TopicHandle<K, V> implements Topic<K, V> {
  final EngineContext engine;
  private final TopicBinding<K, V> binding;
  final Sender<K, V> sender;

  TopicHandle(EngineContext engine, TopicBinding<K, V> binding, Sender<K, V> sender) {
    this.engine = engine;
    this.binding = binding;
    this.sender = sender;
  }

  @Override
  public TopicSpec<K, V> spec() {
    return binding.spec();
  }

  @Override
  public CompletionStage<Void> ready() {
    return engine.toUser(binding.resolved().thenAccept(topic -> {}));
  }

  @Override
  public CompletionStage<Position> send(@Nullable K key, @Nullable V value) {
    return sender.send(key, value);
  }

  @Override
  public CompletionStage<Position> send(Outgoing<K, V> record) {
    return sender.send(record);
  }

  @Override
  public CompletionStage<List<Position>> sendAll(List<Outgoing<K, V>> records) {
    return engine.toUser(sender.sendAll(records));
  }

  @Override
  public void check(Outgoing<K, V> record) {
    sender.check(record);
  }

  @Override
  public Sink<Outgoing<K, V>, CompletionStage<Done>> sink() {
    return SendingSink.create(sender::send, engine.producer().buffer());
  }

  @Override
  public Sink<V, CompletionStage<Done>> sink(Function<? super V, ? extends @Nullable K> key) {
    return SendingSink.create(
        value -> sender.send(key.apply(value), value), engine.producer().buffer());
  }

  @Override
  public CompletionStage<Void> whenWritable() {
    return engine.producer().buffer().whenWritable();
  }

  @Override
  public CompletionStage<Void> flush() {
    return engine.toUser(sender.flush(engine.producer()::whenSettled));
  }

  @Override
  public Group<K, V> group(String name) {
    return engine.consumers().group(binding, name);
  }

  @Override
  public Reader<K, V> reader() {
    return engine.consumers().reader(binding);
  }

  @Override
  public String toString() {
    return "Topic[" + spec().name() + "]";
  }
}
