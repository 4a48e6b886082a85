package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Channel;
import dev.suvanto.actors.stage.Cancellable;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One request, from when it is made until its last answer. */
final class Call<Q, A> {
  final PartitionId partition;

  /** The node that must answer, if not simply the leader. */
  final OptionalInt node;

  final Retry retry;
  final Reply<A> reply;

  // Between the caller and the dispatcher: each sets its own flag before it reads the other's.
  volatile boolean withdrawn;
  volatile boolean dispatched;

  // The rest is the dispatcher's.
  Q question;
  long id;

  /** The peer that it is queued for or, once it has a session, was sent to. */
  @Nullable Peer<Q, A> peer;

  long session = Channel.DROPPED;
  int bytesInWindow;

  /** The leader epoch that this node knew when the request was last made. */
  int epoch;

  Cancellable served = Cancellable.NOTHING;
  @Nullable Cancellable timer;
  long timerNumber;
  long pauseMs;
  OptionalLong deadlineMs = OptionalLong.empty();
  @Nullable Fault refusal;

  Call(PartitionId partition, OptionalInt node, Q question, Retry retry, Reply<A> reply) {
    this.partition = partition;
    this.node = node;
    this.question = question;
    this.retry = retry;
    this.reply = reply;
  }

  boolean isSent() {
    return session != Channel.DROPPED;
  }

  /** Says why no leader has taken the request. */
  Fault gaveUp(View view, Duration waited) {
    int asked = view.nodeFor(partition, node);
    String why;
    if (peer != null) {
      why = "Node %d at %s %s.".formatted(asked, peer.address, peer.obstacle());
    } else if (refusal != null && view.state().node(asked).isPresent()) {
      why = refusal.getMessage();
    } else {
      why = "Every replica that is known to hold all of its records is down.";
    }
    return new Fault(
        Fault.Kind.NOT_LEADER,
        "Partition %s has had no leader that this node can use within suvanto.routing.leader-wait, %,d ms. %s Check that most of the cluster's nodes are running and can reach this one, then try again."
            .formatted(partition, waited.toMillis(), why));
  }

  void stopTimer() {
    timerNumber++;
    if (timer != null) {
      timer.cancel();
      timer = null;
    }
  }
}
