package dev.suvanto.engine.consumer;

import dev.suvanto.Committable;
import dev.suvanto.Receipt;
import dev.suvanto.Subscription;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.pekko.Done;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.stream.AbruptStageTerminationException;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.stream.Inlet;
import org.apache.pekko.stream.SinkShape;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.stage.AbstractGraphStageWithMaterializedValue;
import org.apache.pekko.stream.stage.AbstractInHandler;
import org.apache.pekko.stream.stage.GraphStageLogic;
import org.jspecify.annotations.Nullable;

/**
 * The end of a group's stream, which finishes each entry and at last lets the member leave. It is a
 * stage of its own, since {@code Sink.fromMaterializer} costs two messages for each element.
 */
public final class CommitSink<C extends Committable<?>>
    extends AbstractGraphStageWithMaterializedValue<SinkShape<C>, CompletionStage<Done>> {
  private final Inlet<C> in = Inlet.create("Commits.in");
  private final SinkShape<C> shape = SinkShape.of(in);
  private final Consumer<Receipt> finish;

  private CommitSink(Consumer<Receipt> finish) {
    this.finish = finish;
  }

  public static <C extends Committable<?>> Sink<C, CompletionStage<Done>> create(
      Consumer<Receipt> finish) {
    return Sink.fromGraph(new CommitSink<>(finish));
  }

  @Override
  public SinkShape<C> shape() {
    return shape;
  }

  @Override
  public Pair<GraphStageLogic, CompletionStage<Done>> createLogicAndMaterializedValuePair(
      Attributes attributes) {
    var logic = new Logic();
    return Pair.create(logic, logic.result());
  }

  private final class Logic extends GraphStageLogic {
    private final Map<Subscription, Receipt> sources = new LinkedHashMap<>();
    private final CompletableFuture<Done> stream = new CompletableFuture<>();
    private @Nullable Subscription latest;
    private boolean ended;

    Logic() {
      super(shape);
      setHandler(
          in,
          new AbstractInHandler() {
            @Override
            public void onPush() {
              try {
                take(grab(in).receipt());
                pull(in);
              } catch (RuntimeException failure) {
                onUpstreamFailure(failure);
              }
            }

            @Override
            public void onUpstreamFinish() {
              end(() -> stream.complete(Done.done()));
              completeStage();
            }

            @Override
            public void onUpstreamFailure(Throwable failure) {
              end(() -> stream.completeExceptionally(failure));
              failStage(failure);
            }
          });
    }

    CompletionStage<Done> result() {
      return stream
          .handle((done, failure) -> leave().thenCompose(left -> stream))
          .thenCompose(result -> result);
    }

    @Override
    public void preStart() {
      pull(in);
    }

    @Override
    public void postStop() {
      if (!ended) {
        stream.completeExceptionally(new AbruptStageTerminationException(this));
      }
    }

    /** What users chain to the result may wait for this stream's actor to stop. */
    private void end(Runnable completion) {
      ended = true;
      materializer().executionContext().execute(completion);
    }

    private void take(Receipt receipt) {
      finish.accept(receipt);
      var source = receipt.subscription();
      if (!source.equals(latest)) {
        latest = source;
        sources.putIfAbsent(source, receipt);
      }
    }

    private CompletionStage<Void> leave() {
      return CompletableFuture.allOf(
          sources.values().stream()
              .map(receipt -> Receipts.endStream(receipt).toCompletableFuture())
              .toArray(CompletableFuture<?>[]::new));
    }
  }
}
