package dev.suvanto.actors.network;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Stage;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries queries of pipelines' state between nodes, as bytes, since the module that understands
 * them may load long after the network has started, or never. Thread-safe.
 */
public final class Inquiries {
  private final @Nullable Calls<byte[], byte[]> calls;
  private final Optional<NodeAddress> self;
  private volatile @Nullable Function<byte[], CompletionStage<byte[]>> answers;

  public Inquiries(Stage stage, Optional<Network> network) {
    self = network.map(Network::self);
    calls = network.isEmpty() ? null : open(stage, network.get());
  }

  private Calls<byte[], byte[]> open(Stage stage, Network network) {
    Wire<byte[]> bytes = Wire.of(Encoder::bytes, Decoder::bytes);
    return Calls.open(stage, network, Service.INQUIRIES, bytes, bytes, this::serve);
  }

  /** The function must not block. Until there is one, other nodes are told NOT_FOUND. */
  public void answerWith(Function<byte[], CompletionStage<byte[]>> function) {
    answers = function;
  }

  /** Whether an address is that of a node that this one can ask. */
  public boolean isOther(NodeAddress address) {
    return self.filter(own -> !own.equals(address)).isPresent();
  }

  /** See {@link Calls#call}. */
  public CompletableFuture<byte[]> ask(NodeAddress other, byte[] question) {
    if (calls == null) {
      throw new IllegalStateException("A lone node cannot ask " + other);
    }
    return calls.call(other, question);
  }

  private void serve(NodeAddress from, byte[] question, CompletableFuture<byte[]> answer) {
    var function = answers;
    if (function == null) {
      throw new Fault(Fault.Kind.NOT_FOUND, "This node holds no pipeline's state.");
    }
    function
        .apply(question)
        .whenComplete(
            (bytes, failure) -> {
              if (failure == null) {
                answer.complete(bytes);
              } else {
                answer.completeExceptionally(failure);
              }
            });
  }
}
