package dev.suvanto.actors.network;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Questions and their answers, over one channel. Thread-safe. Questions reach a peer in the order
 * in which they were asked. There is no time-out: a call ends when it is answered or cancelled, or
 * when its link goes down. Futures complete on the network's threads, so what follows must not
 * block.
 */
public final class Calls<Q, A> {
  /** The most calls that may be open to one peer. */
  static final int MAX_OPEN = 1 << 18;

  /** Answers questions, on any thread, without blocking. */
  @FunctionalInterface
  public interface Server<Q, A> {
    /**
     * Completes {@code answer}, now or later; a failure travels as its {@link Fault}. It is
     * cancelled if the caller cancels or the link goes down.
     */
    void serve(NodeAddress from, Q question, CompletableFuture<A> answer);
  }

  private static final int QUESTION = 0;
  private static final int ANSWER = 1;
  private static final int FAILURE = 2;
  private static final int CANCEL = 3;

  private record Letter<Q, A>(
      int kind, long id, @Nullable Q question, @Nullable A answer, @Nullable Fault fault) {}

  private record Asked<A>(long session, CompletableFuture<A> answer) {}

  private final Network network;
  private final Server<Q, A> server;
  private final Channel<Letter<Q, A>> channel;
  private final Map<NodeAddress, Map<Long, Asked<A>>> asked = new HashMap<>();
  private final Map<NodeAddress, Map<Long, CompletableFuture<A>>> serving = new HashMap<>();
  private long nextId;

  private Calls(
      Stage stage, Network network, Service service, Wire<Letter<Q, A>> wire, Server<Q, A> server) {
    this.network = network;
    this.server = server;
    // A late answer to this node's previous life must match no call of this one.
    nextId = stage.random().nextLong();
    channel = network.open(service, wire, this::onLetter);
  }

  /** Opens the service, which then carries nothing else. */
  public static <Q, A> Calls<Q, A> open(
      Stage stage,
      Network network,
      Service service,
      Wire<Q> questions,
      Wire<A> answers,
      Server<Q, A> server) {
    var calls = new Calls<>(stage, network, service, letters(questions, answers), server);
    network.watch(calls::onLink);
    return calls;
  }

  /**
   * Asks a peer. Cancel the future to withdraw the question. It fails with the server's fault, with
   * UNAVAILABLE if the question never left this node, or with OUTCOME_UNKNOWN if the link went down
   * after it may have.
   */
  public CompletableFuture<A> call(NodeAddress to, Q question) {
    var answer = new CompletableFuture<A>();
    long id;
    try {
      id = ask(to, question, answer);
    } catch (Fault refused) {
      return CompletableFuture.failedFuture(refused);
    }
    var hold = network.hold(to);
    var unused =
        answer.whenComplete(
            (result, failure) -> {
              hold.cancel();
              if (take(asked, to, id) != null) {
                channel.send(to, new Letter<>(CANCEL, id, null, null, null));
              }
            });
    return answer;
  }

  private synchronized long ask(NodeAddress to, Q question, CompletableFuture<A> answer) {
    if (asked.getOrDefault(to, Map.of()).size() >= MAX_OPEN) {
      throw notSent(to, MAX_OPEN + " requests to it are unanswered");
    }
    long id = nextId++;
    long session = channel.send(to, new Letter<>(QUESTION, id, question, null, null));
    if (session == Channel.DROPPED) {
      throw notSent(to, "the link to it is down");
    }
    asked.computeIfAbsent(to, peer -> new LinkedHashMap<>()).put(id, new Asked<>(session, answer));
    return id;
  }

  private void onLetter(NodeAddress from, Letter<Q, A> letter) {
    if (letter.question() != null) {
      serve(from, letter.id(), letter.question());
    } else if (letter.kind() == CANCEL) {
      var answer = take(serving, from, letter.id());
      if (answer != null) {
        answer.cancel(false);
      }
    } else {
      var call = take(asked, from, letter.id());
      if (call != null && letter.fault() != null) {
        call.answer().completeExceptionally(letter.fault());
      } else if (call != null) {
        call.answer().complete(letter.answer());
      }
    }
  }

  private void serve(NodeAddress from, long id, Q question) {
    var answer = new CompletableFuture<A>();
    synchronized (this) {
      serving.computeIfAbsent(from, peer -> new LinkedHashMap<>()).put(id, answer);
    }
    var unused =
        answer.whenComplete(
            (result, failure) -> {
              if (take(serving, from, id) != null) {
                reply(from, id, result, failure);
              }
            });
    try {
      server.serve(from, question, answer);
    } catch (RuntimeException e) {
      answer.completeExceptionally(e);
    }
  }

  private void reply(NodeAddress to, long id, @Nullable A result, @Nullable Throwable failure) {
    if (failure != null) {
      channel.send(to, new Letter<>(FAILURE, id, null, null, Fault.of(failure)));
      return;
    }
    try {
      channel.send(to, new Letter<>(ANSWER, id, null, result, null));
    } catch (RuntimeException e) {
      var why = "The answer of node %s could not be sent: %s".formatted(network.self(), e);
      reply(to, id, null, new Fault(Fault.Kind.OUTCOME_UNKNOWN, why));
    }
  }

  private void onLink(LinkEvent event) {
    if (!(event instanceof LinkEvent.Down down)) {
      return;
    }
    var lost = new ArrayList<Asked<A>>();
    List<CompletableFuture<A>> unwanted;
    synchronized (this) {
      var open = asked.get(down.peer());
      if (open != null) {
        open.values().stream().filter(call -> call.session() <= down.session()).forEach(lost::add);
        open.values().removeIf(call -> call.session() <= down.session());
      }
      var served = serving.remove(down.peer());
      unwanted = served == null ? List.of() : List.copyOf(served.values());
    }
    var fault =
        down.wasUp()
            ? new Fault(
                Fault.Kind.OUTCOME_UNKNOWN,
                "The link to node %s went down before it answered: %s. The request may or may not have taken effect."
                    .formatted(down.peer(), down.why()))
            : notSent(down.peer(), down.why());
    lost.forEach(call -> call.answer().completeExceptionally(fault));
    unwanted.forEach(answer -> answer.cancel(false));
  }

  private synchronized <T> @Nullable T take(
      Map<NodeAddress, Map<Long, T>> open, NodeAddress peer, long id) {
    var ofPeer = open.get(peer);
    return ofPeer == null ? null : ofPeer.remove(id);
  }

  private static Fault notSent(NodeAddress to, String why) {
    return new Fault(
        Fault.Kind.UNAVAILABLE,
        "Node %s cannot be reached: %s. The request was not sent; try again.".formatted(to, why));
  }

  private static <Q, A> Wire<Letter<Q, A>> letters(Wire<Q> questions, Wire<A> answers) {
    return Wire.of(
        (out, letter) -> {
          out.int8(letter.kind()).int64(letter.id());
          if (letter.question() != null) {
            questions.write(out, letter.question());
          } else if (letter.answer() != null) {
            answers.write(out, letter.answer());
          } else if (letter.fault() != null) {
            out.fault(letter.fault());
          } else if (letter.kind() != CANCEL) {
            throw new IllegalArgumentException("A question or an answer is null");
          }
        },
        in -> {
          int kind = in.int8();
          long id = in.int64();
          return switch (kind) {
            case QUESTION -> new Letter<>(kind, id, questions.read(in), null, null);
            case ANSWER -> new Letter<>(kind, id, null, answers.read(in), null);
            case FAILURE -> new Letter<>(kind, id, null, null, in.fault());
            case CANCEL -> new Letter<>(kind, id, null, null, null);
            default -> throw new IllegalArgumentException("No call has a part of kind " + kind);
          };
        });
  }
}
