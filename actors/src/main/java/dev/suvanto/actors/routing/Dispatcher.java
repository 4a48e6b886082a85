package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Stage;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sees to the requests that this node cannot serve at once. Each is waiting for a leader, queued
 * for a {@link Peer}, or sent. It moves when the catalog or a link changes; a timer runs only for
 * its deadline, or after a leader has turned it away with no change in sight.
 */
final class Dispatcher<Q, A> implements Actor<Consumer<Dispatcher<Q, A>>> {
  private static final long FIRST_PAUSE_MS = 10;
  private static final long MAX_PAUSE_MS = 1_000;

  private final Exchange<Q, A> exchange;
  private final Clock clock;
  private final RoutingSettings settings;
  private final Address<Consumer<Dispatcher<Q, A>>> self;
  private final OpenCalls<Q, A> calls = new OpenCalls<>();
  private final Map<NodeAddress, Peer<Q, A>> peers = new LinkedHashMap<>();
  private @Nullable Post<Q, A> post;
  private @Nullable Reception<Q, A> reception;
  private @Nullable View view;
  private @Nullable Fault ended;
  private long nextId;

  Dispatcher(
      Exchange<Q, A> exchange,
      Stage stage,
      RoutingSettings settings,
      Address<Consumer<Dispatcher<Q, A>>> self) {
    this.exchange = exchange;
    this.settings = settings;
    this.self = self;
    clock = stage.clock();
    // A late answer to this node's previous life must match no request of this one.
    nextId = stage.random().nextLong();
  }

  /** Whether a refusal is one that a failover or a returning replica will put right. */
  static boolean isPassing(Call<?, ?> call, Fault fault, View view) {
    return call.retry != Retry.NEVER
        && call.node.isEmpty()
        && (fault.kind() == Fault.Kind.NOT_LEADER
            || (fault.kind() == Fault.Kind.UNAVAILABLE && view.isReplicated(call.partition)));
  }

  @Override
  public void receive(Consumer<Dispatcher<Q, A>> step) {
    step.accept(this);
  }

  @Override
  public void stopped() {
    calls.all().forEach(Call::stopTimer);
    if (reception != null) {
      reception.stop();
    }
  }

  void onConnected(Post<Q, A> out) {
    post = out;
    reception = new Reception<>(out, this);
  }

  void onCall(Call<Q, A> call) {
    if (admit(call) && view != null) {
      route(call);
    }
  }

  void onRefusedHere(Call<Q, A> call, Fault fault, int epoch) {
    if (admit(call)) {
      call.epoch = epoch;
      onRefused(call, fault);
    }
  }

  void onWithdrawn(Call<Q, A> call) {
    call.served.cancel();
    var peer = call.peer;
    drop(call);
    if (peer != null) {
      peer.flush();
    }
  }

  void onView(View next) {
    var before = view;
    view = next;
    var affected =
        before == null || !addressesOf(before).equals(addressesOf(next))
            ? calls.all()
            : calls.of(next.state().changedSince(before.state()));
    affected.forEach(this::review);
    peers.values().forEach(Peer::flush);
    if (reception != null) {
      reception.onCatalog(next.state());
    }
  }

  void onLetter(NodeAddress from, Letter<Q, A> letter) {
    Objects.requireNonNull(reception).onLetter(from, letter);
  }

  void onLink(LinkEvent event) {
    var peer = peer(event.peer());
    if (event instanceof LinkEvent.Down down) {
      Objects.requireNonNull(reception).onDown(down.peer());
      var lost = peer.down(down);
      if (down.wasUp()) {
        for (var call : lost) {
          // One at a time: a request that is no longer with its peer counts as never sent.
          peer.remove(call);
          onLost(call, "the link to " + down.peer() + " failed: " + down.why());
        }
      } else {
        lost.forEach(this::await);
      }
    } else {
      peer.up();
    }
    peer.flush();
  }

  void onAnswer(NodeAddress from, Letter<Q, A> letter) {
    var peer = peer(from);
    var call = peer.sent(letter.call());
    if (call == null) {
      return;
    }
    if (letter.body() instanceof Letter.Failure<Q, A> failure) {
      peer.remove(call);
      if (isPassing(call, failure.fault(), view())) {
        onRefused(call, failure.fault());
      } else {
        fail(call, failure.fault());
      }
    } else if (letter.body() instanceof Letter.Answer<Q, A> answer && answer.last()) {
      peer.remove(call);
      drop(call);
      call.reply.last(answer.answer());
    } else if (letter.body() instanceof Letter.Answer<Q, A> answer) {
      peer.heard(call);
      call.pauseMs = 0;
      call.reply.interim(answer.answer());
    }
    peer.flush();
  }

  void onAnswerLost(NodeAddress from, long id) {
    var peer = peer(from);
    var call = peer.sent(id);
    if (call != null) {
      peer.withdraw(call);
      onLost(call, "this node lags behind the cluster's catalog");
      peer.flush();
    }
  }

  void onEnded(Fault why) {
    ended = why;
    for (var call : calls.all()) {
      fail(call, call.isSent() && !repeats(call) ? unknown(call, "this node is stopping") : why);
    }
  }

  Cancellable after(Duration delay, Runnable step) {
    return clock.schedule(delay, () -> self.tell(dispatcher -> step.run()));
  }

  private boolean admit(Call<Q, A> call) {
    calls.add(call);
    if (ended != null) {
      fail(call, ended);
    } else if (call.withdrawn) {
      drop(call);
    }
    return calls.contains(call);
  }

  /** The catalog has changed, so a request may have somewhere else to go. */
  private void review(Call<Q, A> call) {
    var peer = call.peer;
    if (!calls.contains(call) || (peer != null && isRightFor(call, peer))) {
      return;
    }
    boolean sent = call.isSent();
    if (peer != null) {
      peer.withdraw(call);
    }
    if (sent) {
      onLost(call, "its leader changed");
    } else {
      route(call);
    }
  }

  private boolean isRightFor(Call<Q, A> call, Peer<Q, A> peer) {
    var known = view();
    return known
        .addressOf(known.nodeFor(call.partition, call.node))
        .equals(Optional.of(peer.address));
  }

  private void route(Call<Q, A> call) {
    var known = view();
    int node = known.nodeFor(call.partition, call.node);
    var address = known.addressOf(node);
    call.stopTimer();
    call.epoch = known.epochOf(call.partition);
    if (node == known.self()) {
      calls.remove(call);
      call.served = exchange.serve(call, known);
      exchange.left(call);
      return;
    }
    if (address.isPresent() && post != null) {
      call.id = nextId++;
      peer(address.get()).add(call);
    }
    if (!call.isSent()) {
      await(call);
    }
  }

  /** Lets a request that cannot leave wait for its deadline. */
  private void await(Call<Q, A> call) {
    if (call.node.isPresent() && (call.peer == null || !call.peer.isUp())) {
      fail(call, gaveUp(call));
    } else if (call.retry != Retry.FOREVER) {
      wake(call, timeLeftMs(call), () -> fail(call, gaveUp(call)));
    }
  }

  private void onRefused(Call<Q, A> call, Fault fault) {
    call.refusal = fault;
    call.question = exchange.server().again(call.question);
    if (call.retry != Retry.FOREVER && timeLeftMs(call) == 0) {
      fail(call, gaveUp(call));
    } else if (call.epoch != view().epochOf(call.partition)) {
      route(call);
    } else {
      call.pauseMs = Math.min(Math.max(2 * call.pauseMs, FIRST_PAUSE_MS), MAX_PAUSE_MS);
      wake(call, call.pauseMs, () -> route(call));
    }
  }

  /** The request was sent, and no answer will come. */
  private void onLost(Call<Q, A> call, String why) {
    if (repeats(call) && call.node.isEmpty()) {
      call.question = exchange.server().again(call.question);
      route(call);
    } else {
      fail(call, unknown(call, why));
    }
  }

  private static boolean repeats(Call<?, ?> call) {
    return call.retry == Retry.ALWAYS || call.retry == Retry.FOREVER;
  }

  private long timeLeftMs(Call<Q, A> call) {
    long nowMs = clock.monotonicMs();
    if (call.deadlineMs.isEmpty()) {
      call.deadlineMs = OptionalLong.of(nowMs + settings.leaderWait().toMillis());
    }
    return Math.max(0, call.deadlineMs.getAsLong() - nowMs);
  }

  private void wake(Call<Q, A> call, long delayMs, Runnable step) {
    call.stopTimer();
    long number = call.timerNumber;
    call.timer =
        after(
            Duration.ofMillis(delayMs),
            () -> {
              if (call.timerNumber == number) {
                step.run();
              }
            });
  }

  private void fail(Call<Q, A> call, Fault fault) {
    if (!calls.contains(call)) {
      return;
    }
    var behind = call.retry == Retry.NEVER ? calls.unsentBehind(call) : List.<Call<Q, A>>of();
    drop(call);
    call.reply.failed(fault);
    for (var next : behind) {
      drop(next);
      next.reply.failed(
          fault.kind() == Fault.Kind.OUTCOME_UNKNOWN
              ? new Fault(Fault.Kind.NOT_LEADER, "An earlier request failed. " + fault.getMessage())
              : fault);
    }
  }

  private void drop(Call<Q, A> call) {
    call.stopTimer();
    if (call.peer != null) {
      call.peer.withdraw(call);
    }
    if (calls.remove(call)) {
      exchange.left(call);
    }
  }

  private Fault gaveUp(Call<Q, A> call) {
    return call.gaveUp(view(), settings.leaderWait());
  }

  private static Fault unknown(Call<?, ?> call, String why) {
    return new Fault(
        Fault.Kind.OUTCOME_UNKNOWN,
        "A request to %s got no answer, since %s. It may or may not have taken effect."
            .formatted(call.partition, why));
  }

  private Peer<Q, A> peer(NodeAddress address) {
    return peers.computeIfAbsent(
        address, first -> new Peer<>(address, Objects.requireNonNull(post)));
  }

  private View view() {
    return Objects.requireNonNull(view);
  }

  private static List<Optional<NodeAddress>> addressesOf(View view) {
    return view.state().nodes().stream().map(NodeInfo::address).toList();
  }
}
