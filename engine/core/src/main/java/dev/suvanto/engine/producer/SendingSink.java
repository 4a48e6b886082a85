package dev.suvanto.engine.producer;

import dev.suvanto.Position;
import dev.suvanto.actors.fault.Fault;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.pekko.Done;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.stream.AbruptStageTerminationException;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.stream.Inlet;
import org.apache.pekko.stream.SinkShape;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.stage.AbstractGraphStageWithMaterializedValue;
import org.apache.pekko.stream.stage.GraphStageLogic;
import org.apache.pekko.stream.stage.InHandler;
import org.jspecify.annotations.Nullable;

/** Sends each element, and asks for the next only while the send buffer has room. */
public final class SendingSink<T>
    extends AbstractGraphStageWithMaterializedValue<SinkShape<T>, CompletionStage<Done>> {
  private final Inlet<T> in = Inlet.create("suvanto.sink.in");
  private final SinkShape<T> shape = SinkShape.of(in);
  private final Function<T, CompletionStage<Position>> send;
  private final SendBuffer buffer;

  private SendingSink(Function<T, CompletionStage<Position>> send, SendBuffer buffer) {
    this.send = send;
    this.buffer = buffer;
  }

  public static <T> Sink<T, CompletionStage<Done>> create(
      Function<T, CompletionStage<Position>> send, SendBuffer buffer) {
    return Sink.fromGraph(new SendingSink<>(send, buffer));
  }

  @Override
  public SinkShape<T> shape() {
    return shape;
  }

  @Override
  public Pair<GraphStageLogic, CompletionStage<Done>> createLogicAndMaterializedValuePair(
      Attributes attributes) {
    var logic = new Logic();
    return Pair.create(logic, logic.resultForUsers());
  }

  private final class Logic extends GraphStageLogic implements InHandler {
    private final CompletableFuture<Done> result = new CompletableFuture<>();
    private final Map<Integer, Outcome> lastWatched = new HashMap<>();

    /** The watched sends that have no outcome, and one more for the stream until it ends. */
    private final AtomicLong unsettled = new AtomicLong(1);

    private boolean finished;
    private volatile @Nullable Executor whileRunning;

    Logic() {
      super(shape);
      setHandler(in, this);
    }

    /** What users chain to it may wait for this stream's actor to stop, so must not run there. */
    CompletionStage<Done> resultForUsers() {
      return result.whenCompleteAsync(
          (done, failure) -> {},
          task -> Objects.<Executor>requireNonNullElse(whileRunning, Runnable::run).execute(task));
    }

    @Override
    public void preStart() {
      whileRunning = materializer().executionContext();
      var cancel = this.<Throwable>createAsyncCallback(this::failStage);
      result.whenComplete(
          (done, failure) -> {
            if (failure != null) {
              cancel.invoke(failure);
            }
          });
      pullWhenWritable();
    }

    @Override
    public void onPush() {
      try {
        watch(send.apply(grab(in)));
      } catch (RuntimeException e) {
        result.completeExceptionally(e);
      }
      pullWhenWritable();
    }

    @Override
    public void onUpstreamFinish() {
      finished = true;
      settleOne();
      completeStage();
    }

    @Override
    public void onUpstreamFailure(Throwable failure) {
      result.completeExceptionally(failure);
      failStage(failure);
    }

    @Override
    public void postStop() {
      whileRunning = null;
      if (!finished) {
        result.completeExceptionally(new AbruptStageTerminationException(this));
      }
    }

    private void pullWhenWritable() {
      if (result.isDone()) {
        return;
      }
      if (buffer.isWritable()) {
        tryPull(in);
      } else {
        buffer.whenWritable().thenAccept(this.<Void>createAsyncCallback(go -> tryPull(in))::invoke);
      }
    }

    /** Records of one batch share their fate, so only the first of each is watched. */
    private void watch(CompletionStage<Position> sent) {
      if (!(sent instanceof Receipt receipt)) {
        count(sent);
      } else if (lastWatched.put(receipt.outcome().partition(), receipt.outcome())
          != receipt.outcome()) {
        count(receipt.outcome().watch(0));
      }
    }

    private void count(CompletionStage<Position> sent) {
      unsettled.incrementAndGet();
      sent.whenComplete(
          (position, failure) -> {
            if (failure == null) {
              settleOne();
            } else {
              result.completeExceptionally(Fault.unwrap(failure));
            }
          });
    }

    private void settleOne() {
      if (unsettled.decrementAndGet() == 0) {
        result.complete(Done.getInstance());
      }
    }
  }
}
