package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries one protocol's requests to partitions' leaders, and serves those of other nodes.
 * Thread-safe, and no call blocks.
 *
 * <p>A request for a partition that this node leads is served on the caller's thread. Any other
 * goes through the {@link Dispatcher}. What one thread asks of one partition arrives in order, but
 * for requests that are made again. One that finds no leader within {@code
 * suvanto.routing.leader-wait} fails with {@code NOT_LEADER}, and says why.
 */
public final class Exchange<Q, A> {
  private final Protocol.Server<Q, A> server;
  private final Ref<Consumer<Dispatcher<Q, A>>> actor;

  /** For each partition, how many requests have yet to leave the dispatcher. None may pass them. */
  private final Map<PartitionId, Integer> detours = new ConcurrentHashMap<>();

  private volatile @Nullable View view;

  /**
   * Never older than the dispatcher's view, so what follows an answer is not dropped for a stale
   * one.
   */
  private volatile @Nullable View latest;

  private volatile @Nullable Fault ended;
  private volatile Optional<Post<Q, A>> post = Optional.empty();

  private Exchange(Stage stage, Protocol<Q, A> protocol, RoutingSettings settings) {
    server = protocol.server();
    actor =
        stage.spawn(
            "exchange-" + protocol.service(),
            Lane.ENGINE,
            self -> new Dispatcher<>(this, stage, settings, self));
  }

  /** Opens the protocol's service, if there is a network. Requests wait for the catalog's start. */
  public static <Q, A> Exchange<Q, A> start(
      Stage stage,
      Catalog catalog,
      Optional<Network> network,
      Protocol<Q, A> protocol,
      RoutingSettings settings) {
    var exchange = new Exchange<>(stage, protocol, settings);
    network.ifPresent(links -> exchange.connect(links, catalog, protocol, settings));
    catalog
        .started()
        .whenComplete(
            (session, failure) -> {
              if (failure == null) {
                catalog.watch(state -> exchange.follow(new View(state, session.nodeId())));
              } else {
                exchange.end(Fault.of(failure));
              }
            });
    return exchange;
  }

  /** Asks a partition's leader. A cancelled request may go unanswered. */
  public Cancellable ask(PartitionId partition, Q question, Retry retry, Reply<A> reply) {
    return submit(new Call<>(partition, OptionalInt.empty(), question, retry, reply));
  }

  /** Asks one node, whether it leads or not. It fails at once if the node cannot be reached. */
  CompletionStage<A> askNode(int node, PartitionId partition, Q question) {
    var answer = new CompletableFuture<A>();
    submit(
        new Call<>(
            partition, OptionalInt.of(node), question, Retry.ALWAYS, Reply.completing(answer)));
    return answer;
  }

  /** Tells a partition's leader something, or drops it if no leader can be reached now. */
  public void tell(PartitionId partition, Q question) {
    var known = latest;
    if (known == null || ended != null) {
      return;
    }
    int leader = known.nodeFor(partition, OptionalInt.empty());
    var letter = new Letter.Question<Q, A>(partition, question, false);
    if (leader == known.self()) {
      server.serve(partition, question, Reply.unheard());
    } else {
      known.addressOf(leader).ifPresent(to -> post.ifPresent(out -> out.send(to, 0, letter)));
    }
  }

  /** Fails the requests that are not with this node's server, and all later ones. */
  public void close() {
    end(new Fault(Fault.Kind.CLOSED, "The engine is closed."));
  }

  Protocol.Server<Q, A> server() {
    return server;
  }

  /** Gives a request to this node's server. If that turns it away, the dispatcher has it again. */
  Cancellable serve(Call<Q, A> call, View known) {
    if (call.retry == Retry.NEVER) {
      return server.serve(call.partition, call.question, call.reply);
    }
    return server.serve(
        call.partition,
        call.question,
        new Reply<>() {
          @Override
          public void interim(A answer) {
            call.reply.interim(answer);
          }

          @Override
          public void last(A answer) {
            call.reply.last(answer);
          }

          @Override
          public void failed(Fault fault) {
            if (Dispatcher.isPassing(call, fault, known)) {
              int epoch = known.epochOf(call.partition);
              detour(call, dispatcher -> dispatcher.onRefusedHere(call, fault, epoch));
            } else {
              call.reply.failed(fault);
            }
          }
        });
  }

  /** The dispatcher is done with a request. */
  void left(Call<Q, A> call) {
    detours.computeIfPresent(call.partition, (partition, count) -> count == 1 ? null : count - 1);
  }

  private Cancellable submit(Call<Q, A> call) {
    var fault = ended;
    if (fault != null) {
      call.reply.failed(fault);
      return Cancellable.NOTHING;
    }
    var known = view;
    if (known != null
        && known.nodeFor(call.partition, call.node) == known.self()
        && !detours.containsKey(call.partition)) {
      var served = serve(call, known);
      return () -> withdraw(call, served);
    }
    detour(call, dispatcher -> dispatcher.onCall(call));
    return () -> withdraw(call, Cancellable.NOTHING);
  }

  private void detour(Call<Q, A> call, Consumer<Dispatcher<Q, A>> step) {
    call.dispatched = true;
    detours.merge(call.partition, 1, Integer::sum);
    actor.tell(step);
  }

  private void withdraw(Call<Q, A> call, Cancellable served) {
    call.withdrawn = true;
    served.cancel();
    if (call.dispatched) {
      actor.tell(dispatcher -> dispatcher.onWithdrawn(call));
    }
  }

  private void connect(
      Network network, Catalog catalog, Protocol<Q, A> protocol, RoutingSettings settings) {
    var channel =
        network.open(
            protocol.service(),
            Letter.wire(protocol),
            (from, letter) -> actor.tell(dispatcher -> dispatcher.onLetter(from, letter)));
    var out = new Post<>(network, channel, catalog, server, settings);
    post = Optional.of(out);
    actor.tell(dispatcher -> dispatcher.onConnected(out));
    network.watch(event -> actor.tell(dispatcher -> dispatcher.onLink(event)));
  }

  private void follow(View next) {
    latest = next;
    // The dispatcher is told first, so that it never has a request from a later view than its own.
    actor.tell(dispatcher -> dispatcher.onView(next));
    view = next;
  }

  private void end(Fault why) {
    ended = why;
    actor.tell(dispatcher -> dispatcher.onEnded(why));
  }
}
