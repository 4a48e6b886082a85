package dev.suvanto.engine.table;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Change;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Table;
import dev.suvanto.TableView;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.codec.CodecException;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.TopicBinding;
import dev.suvanto.engine.table.RecordRun.Filter;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.javadsl.Source;
import org.jspecify.annotations.Nullable;

/** What a user holds: a link to a shared table, and the codecs to read it by. */
final class TableHandle<K, V> extends DecodingView<K, V> implements Table<K, V> {
  private static final Instant EARLIEST = Instant.ofEpochMilli(Long.MIN_VALUE);

  /** A millisecond short of the filter that takes everything and follows the log. */
  private static final Instant LATEST = Instant.ofEpochMilli(Filter.ALL.maxTimestampMs() - 1);

  private final EngineContext context;
  private final TopicBinding<K, V> binding;
  private final TableSettings settings;
  private final TableLink link;
  private final String topic;

  TableHandle(
      EngineContext context, TopicBinding<K, V> binding, TableSettings settings, TableLink link) {
    super(binding, link::contents);
    this.context = context;
    this.binding = binding;
    this.settings = settings;
    this.link = link;
    topic = binding.spec().name();
  }

  @Override
  public CompletionStage<Table<K, V>> ready() {
    return context.toUser(link.ready().thenApply(nothing -> this));
  }

  @Override
  public boolean isReady() {
    return link.contentsIfReady() != null;
  }

  @Override
  public CompletionStage<Optional<V>> getAtLeast(K key, Position position) {
    byte[] encoded = copyOf(key);
    if (!position.topic().equals(topic)) {
      var message = "The table of topic '%s' cannot be read as of %s, which is in another topic.";
      return CompletableFuture.failedFuture(
          new RefusedException(Reason.INVALID, message.formatted(topic, position)));
    }
    var reached = new CompletableFuture<Contents>();
    var submitted =
        whenKnown(position.partition())
            .thenRun(() -> link.submit(new Request.Reach(position, reached)));
    return context
        .toUser(submitted.thenCompose(done -> reached))
        .thenApply(contents -> valueIn(contents, encoded));
  }

  /** Another member may have added the partition, and written to it, before this one has heard. */
  private CompletionStage<Void> whenKnown(int partition) {
    var known = context.node().catalog().state().topic(topic);
    return known.isPresent() && partition >= known.get().partitions().size()
        ? context.node().upToDate()
        : CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletionStage<Optional<V>> getAsOf(K key, Instant time) {
    byte[] encoded = copyOf(key);
    return readHistory(time, encoded).thenApply(contents -> valueIn(contents, encoded));
  }

  @Override
  public CompletionStage<TableView<K, V>> asOf(Instant time) {
    return readHistory(time, null).thenApply(past -> new DecodingView<>(binding, () -> past));
  }

  private CompletionStage<Contents> readHistory(Instant time, byte @Nullable [] key) {
    var limit = time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time;
    var read = new CompletableFuture<Contents>();
    link.submit(new Request.ReadHistory(new Filter(limit.toEpochMilli(), key), read));
    return context.toUser(read);
  }

  @Override
  public Watch subscribe(Consumer<? super Change<K, V>> listener) {
    return listen(listener, false);
  }

  @Override
  public Watch subscribeWithContent(Consumer<? super Change<K, V>> listener) {
    return listen(listener, true);
  }

  private Watch listen(Consumer<? super Change<K, V>> listener, boolean withContent) {
    requireNonNull(listener, "A subscription needs a listener");
    return new ListenerWatch(
            backlog(withContent),
            change -> listener.accept(decode(change)),
            context.stage().executor(Lane.HANDLER))
        .start();
  }

  @Override
  public Source<Change<K, V>, NotUsed> changes() {
    return Source.fromGraph(new ChangeSource(() -> backlog(false))).map(this::decodeInStream);
  }

  @Override
  public Source<Change<K, V>, NotUsed> changesWithContent() {
    return Source.fromGraph(new ChangeSource(() -> backlog(true))).map(this::decodeInStream);
  }

  private Backlog backlog(boolean withContent) {
    var backlog = new Backlog(topic, settings.subscriberBufferBytes());
    link.submit(new Request.Subscribe(backlog, withContent));
    backlog.begin();
    return backlog;
  }

  /** Pekko would end the JVM for a codec's error, such as a class that fails to load. */
  private Change<K, V> decodeInStream(RawChange change) {
    try {
      return decode(change);
    } catch (Error e) {
      throw new CodecException("A change to topic '" + topic + "' cannot be decoded: " + e, e);
    }
  }

  private Change<K, V> decode(RawChange change) {
    return new Change<>(
        keys.decode(change.key(), 0, change.key().length),
        decode(change.oldValue()),
        decode(change.newValue()),
        Optional.ofNullable(change.cause())
            .map(cause -> new Position(topic, cause.partition(), cause.offset())));
  }

  private Optional<V> decode(byte @Nullable [] value) {
    return value == null ? Optional.empty() : Optional.of(values.decode(value, 0, value.length));
  }

  @Override
  public void close() {
    var message = "This handle on the table of topic '" + topic + "' has been closed.";
    link.close(new RefusedException(Reason.CLOSED, message));
  }
}
