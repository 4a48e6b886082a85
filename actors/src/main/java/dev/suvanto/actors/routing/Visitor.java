package dev.suvanto.actors.routing;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Cancellable;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * What comes from one other node: the letters that wait for this node's catalog, and the requests
 * that are being served.
 */
final class Visitor<Q, A> {
  private final NodeAddress address;
  private final Post<Q, A> post;
  private final Queue<Letter<Q, A>> early = new ArrayDeque<>();

  /** Answers leave from the threads that give them, which is why this alone is shared. */
  private final Map<Long, Visit> visits = Collections.synchronizedMap(new LinkedHashMap<>());

  /** Runs while the first of the early letters waits. */
  @Nullable Cancellable timer;

  Visitor(NodeAddress address, Post<Q, A> post) {
    this.address = address;
    this.post = post;
  }

  NodeAddress address() {
    return address;
  }

  void arrived(Letter<Q, A> letter) {
    early.add(letter);
  }

  /** The next letter, unless it is from a later catalog than this version. */
  @Nullable Letter<Q, A> next(long version) {
    if (early.isEmpty() || early.element().version() > version) {
      return null;
    }
    stopTimer();
    return early.remove();
  }

  int waiting() {
    return early.size();
  }

  void serve(long call, Letter.Question<Q, A> asked) {
    var refusal = post.server().check(asked.partition(), asked.question());
    if (refusal.isPresent()) {
      post.send(address, call, new Letter.Failure<>(refusal.get()));
    } else if (!asked.wantsReply()) {
      post.server().serve(asked.partition(), asked.question(), Reply.unheard());
    } else if (visits.size() >= post.settings().maxOpenRequests()) {
      turnAway(call, "has suvanto.routing.max-open-requests from this node unanswered");
    } else {
      var visit = new Visit(call);
      visits.put(call, visit);
      visit.served = post.server().serve(asked.partition(), asked.question(), visit);
    }
  }

  /** Refuses a request in such a way that its sender tries again. */
  void turnAway(long call, String why) {
    var message = "Node %s %s. Nothing was changed.".formatted(post.network().self(), why);
    post.send(address, call, new Letter.Failure<>(new Fault(Fault.Kind.NOT_LEADER, message)));
  }

  void withdraw(long call) {
    var visit = visits.remove(call);
    if (visit != null) {
      visit.served.cancel();
    }
  }

  /** Forgets all, as the other node will when it learns that the link is down. */
  void gone() {
    stopTimer();
    early.clear();
    List.of(visits.keySet().toArray(new Long[0])).forEach(this::withdraw);
  }

  void stopTimer() {
    if (timer != null) {
      timer.cancel();
      timer = null;
    }
  }

  private final class Visit implements Reply<A> {
    private final long call;
    private Cancellable served = Cancellable.NOTHING;

    Visit(long call) {
      this.call = call;
    }

    @Override
    public void interim(A answer) {
      if (visits.containsKey(call)) {
        post.send(address, call, new Letter.Answer<>(answer, false));
      }
    }

    @Override
    public void last(A answer) {
      if (visits.remove(call) != null) {
        try {
          post.send(address, call, new Letter.Answer<>(answer, true));
        } catch (Fault tooLarge) {
          post.send(address, call, new Letter.Failure<>(tooLarge));
        }
      }
    }

    @Override
    public void failed(Fault fault) {
      if (visits.remove(call) == null) {
        return;
      }
      if (fault.kind() == Fault.Kind.CLOSED) {
        turnAway(call, "is stopping");
      } else {
        post.send(address, call, new Letter.Failure<>(fault));
      }
    }
  }
}
