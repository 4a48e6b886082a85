package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.network.NodeAddress;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Takes in other nodes' letters. A letter waits until this node's catalog is as new as its sender's
 * was. So no node hears of a topic, a leader or a Kryo shape before it knows of it, and a node that
 * is told "not the leader" already knows who is.
 */
final class Reception<Q, A> {
  private final Post<Q, A> post;
  private final Dispatcher<Q, A> dispatcher;
  private final Map<NodeAddress, Visitor<Q, A>> visitors = new LinkedHashMap<>();
  private long version = -1;

  Reception(Post<Q, A> post, Dispatcher<Q, A> dispatcher) {
    this.post = post;
    this.dispatcher = dispatcher;
  }

  void onLetter(NodeAddress from, Letter<Q, A> letter) {
    var visitor = visitors.computeIfAbsent(from, first -> new Visitor<>(from, post));
    visitor.arrived(letter);
    admit(visitor);
  }

  void onCatalog(CatalogState state) {
    version = state.version();
    visitors.values().forEach(this::admit);
  }

  void onDown(NodeAddress peer) {
    var visitor = visitors.remove(peer);
    if (visitor != null) {
      visitor.gone();
    }
  }

  void stop() {
    visitors.values().forEach(Visitor::stopTimer);
  }

  private void admit(Visitor<Q, A> visitor) {
    for (var letter = visitor.next(version); letter != null; letter = visitor.next(version)) {
      if (letter.body() instanceof Letter.Question<Q, A> question) {
        visitor.serve(letter.call(), question);
      } else if (letter.body() instanceof Letter.Withdrawal<Q, A>) {
        visitor.withdraw(letter.call());
      } else {
        dispatcher.onAnswer(visitor.address(), letter);
      }
    }
    if (visitor.waiting() > post.settings().maxOpenRequests()) {
      dismiss(visitor);
    } else if (visitor.waiting() > 0 && visitor.timer == null) {
      visitor.timer = dispatcher.after(post.settings().leaderWait(), () -> dismiss(visitor));
    }
  }

  /** This node's catalog is not catching up, so nobody is kept waiting for it any longer. */
  private void dismiss(Visitor<Q, A> visitor) {
    long any = Long.MAX_VALUE;
    for (var letter = visitor.next(any); letter != null; letter = visitor.next(any)) {
      if (letter.body() instanceof Letter.Question<Q, A>) {
        visitor.turnAway(letter.call(), "lags behind the cluster's catalog");
      } else if (letter.body() instanceof Letter.Withdrawal<Q, A>) {
        visitor.withdraw(letter.call());
      } else {
        dispatcher.onAnswerLost(visitor.address(), letter.call());
      }
    }
  }
}
