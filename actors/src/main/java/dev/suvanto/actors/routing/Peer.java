package dev.suvanto.actors.routing;

import dev.suvanto.actors.network.Channel;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Cancellable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests for one other node. They leave in order, as its link and its window allow. */
final class Peer<Q, A> {
  final NodeAddress address;

  private final Post<Q, A> post;
  private final Set<Call<Q, A>> queued = new LinkedHashSet<>();
  private final Map<Long, Call<Q, A>> sent = new LinkedHashMap<>();
  private long bytesInWindow;
  private @Nullable Cancellable hold;
  private @Nullable String whyDown;

  Peer(NodeAddress address, Post<Q, A> post) {
    this.address = address;
    this.post = post;
  }

  void add(Call<Q, A> call) {
    if (hold == null) {
      hold = post.network().hold(address);
    }
    call.peer = this;
    queued.add(call);
    flush();
  }

  /** Sends what may go now. */
  void flush() {
    for (var waiting = queued.iterator(); waiting.hasNext(); ) {
      var call = waiting.next();
      int bytes = post.server().bytesOf(call.question);
      if (bytes > 0 && bytesInWindow > 0 && bytesInWindow + bytes > post.settings().windowBytes()) {
        return;
      }
      call.session =
          post.send(address, call.id, new Letter.Question<>(call.partition, call.question, true));
      if (!call.isSent()) {
        return;
      }
      waiting.remove();
      sent.put(call.id, call);
      call.stopTimer();
      call.bytesInWindow = bytes;
      bytesInWindow += bytes;
    }
  }

  @Nullable Call<Q, A> sent(long id) {
    return sent.get(id);
  }

  /** The node has answered, so the question takes no more room. */
  void heard(Call<Q, A> call) {
    bytesInWindow -= call.bytesInWindow;
    call.bytesInWindow = 0;
  }

  void remove(Call<Q, A> call) {
    heard(call);
    queued.remove(call);
    sent.remove(call.id);
    call.peer = null;
    call.session = Channel.DROPPED;
    if (hold != null && queued.isEmpty() && sent.isEmpty()) {
      hold.cancel();
      hold = null;
    }
  }

  /** Tells the node that nobody waits for its answer any more. */
  void withdraw(Call<Q, A> call) {
    if (call.isSent()) {
      post.send(address, call.id, new Letter.Withdrawal<>());
    }
    remove(call);
  }

  void up() {
    whyDown = null;
  }

  /** Gives the requests that went down with a session. Those that never left are queued again. */
  List<Call<Q, A>> down(LinkEvent.Down down) {
    whyDown = down.why();
    var lost = sent.values().stream().filter(call -> call.session <= down.session()).toList();
    if (!down.wasUp()) {
      var behind = List.copyOf(queued);
      queued.clear();
      for (var call : lost) {
        heard(call);
        sent.remove(call.id);
        call.session = Channel.DROPPED;
      }
      queued.addAll(lost);
      queued.addAll(behind);
    }
    return lost;
  }

  boolean isUp() {
    return post.network().isUp(address);
  }

  /** A clause on why requests are queued. */
  String obstacle() {
    return isUp()
        ? "is not taking the batches that it has been sent"
        : "cannot be reached from this node" + (whyDown == null ? "" : " (" + whyDown + ")");
  }
}
