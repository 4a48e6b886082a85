package dev.suvanto.actors.partition;

import dev.suvanto.actors.compactor.Job;
import dev.suvanto.actors.compactor.Outcome;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.replication.Turn;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.persistence.log.DamagedLogException;
import dev.suvanto.persistence.log.Flush;
import dev.suvanto.persistence.log.HotSegment;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open replica in the role that the catalog gives it: leading, following, or neither. */
final class Roles {
  private final Replica replica;
  private final Address<Command.Request> again;
  private @Nullable Leader leader;
  private @Nullable Follower follower;

  /** {@code again} takes the requests that a leader had kept waiting. */
  Roles(Replica replica, Address<Command.Request> again) {
    this.replica = replica;
    this.again = again;
  }

  Replica replica() {
    return replica;
  }

  @Nullable Leader leader() {
    return leader;
  }

  void assign(Assignment next) throws IOException {
    boolean reconfigured = !next.settings().equals(replica.settings());
    if (reconfigured) {
      replica.configure(next.settings());
    }
    int epoch = next.info().leaderEpoch();
    List<Command.Request> waiting = List.of();
    if (leader != null && !(next.leads() && leader.epoch() == epoch)) {
      waiting = resign(StorageFaults.deposed(replica.id()));
    }
    var link = replica.host().linkTo(next.info().leader(), next).orElse(null);
    if (follower != null && (link == null || !follower.follows(epoch, link))) {
      stopFollowing();
    }
    if (next.leads()) {
      leader = leader == null ? new Leader(replica, next, again) : leader;
      leader.assign(next);
    } else if (follower != null) {
      follower.assign(next);
    } else if (link != null) {
      follower = new Follower(replica, next, link);
    }
    if (reconfigured) {
      review();
    }
    waiting.forEach(again::tell);
  }

  void serve(Command.Request request) throws IOException {
    var leading = leader;
    if (request instanceof Command.Tend<?> tend) {
      answer(tend, () -> tend.takeOn(this));
    } else if (leading == null) {
      request.refuse(Assignment.notLeader(replica.id()));
    } else if (request instanceof Command.Follow follow) {
      leading.followers().follow(follow);
    } else if (leading.mustHold(request)) {
      leading.hold(request);
    } else if (request instanceof Command.Append append) {
      leading.append(append);
    } else if (request instanceof Command.Fetch fetch) {
      leading.fetch(fetch);
    } else if (request instanceof Command.Ask<?> ask) {
      answer(ask, () -> ask.takeOn(leading));
    }
  }

  void onInvited() {
    if (follower != null) {
      follower.follow();
    }
  }

  void onFlushed(Flush flush) {
    replica.onFlushed(flush);
    if (leader != null) {
      leader.advance();
    } else {
      replica.keepForcing();
    }
    if (follower != null) {
      follower.report();
    }
  }

  void review() throws IOException {
    replica.review();
    if (leader != null) {
      leader.logTrimmed();
    }
  }

  Optional<Job> beginCompaction(boolean forced) {
    return replica.upkeep().beginCompaction(replica.settings(), replica.stableOffset(), forced);
  }

  void finishCompaction(Job job, Outcome outcome) throws IOException {
    replica.upkeep().finishCompaction(job, outcome, replica.settings());
    if (outcome == Outcome.DAMAGED) {
      var found = "Compaction has met damage in partition " + replica.id() + ".";
      replica.failedCheck(new Fault(Kind.DAMAGED, found), alreadyTold -> {});
    }
    review();
  }

  Optional<HotSegment.Held> nextToMove() {
    return replica.upkeep().nextToMove(replica.settings(), replica.stableOffset());
  }

  void stopFollowing() {
    if (follower != null) {
      follower.close();
      follower = null;
    }
  }

  /** Ends either role. Unacknowledged writers are told why; whatever only waits is handed back. */
  List<Command.Request> stop(Fault why) {
    stopFollowing();
    replica.stop();
    return resign(why);
  }

  private void answer(Command.Request request, Turn step) throws IOException {
    try {
      step.take();
    } catch (Fault fault) {
      request.refuse(fault);
    } catch (DiskFullException | DamagedLogException e) {
      replica.unreadable(e, request::refuse);
    }
  }

  private List<Command.Request> resign(Fault why) {
    var former = leader;
    leader = null;
    return former == null ? List.of() : former.resign(why);
  }
}
