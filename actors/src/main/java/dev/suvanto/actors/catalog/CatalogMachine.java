package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.raft.Replica;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The catalog's state machine. A proposal takes effect once, however often and however late the log
 * repeats it. A snapshot is the list of each node's last proposal id, then the {@link StateFormat}.
 */
final class CatalogMachine implements Replica {
  /** Hears what came of each change of a proposal, in order. */
  @FunctionalInterface
  interface Listener {
    void applied(Proposal.Id id, List<Outcome> outcomes, CatalogState after);
  }

  private final Listener listener;
  private final Map<UUID, Proposal.Id> lastApplied = new TreeMap<>();
  private CatalogState state = CatalogState.EMPTY;

  CatalogMachine(Listener listener) {
    this.listener = listener;
  }

  CatalogState state() {
    return state;
  }

  @Override
  public void apply(byte[] entry) {
    var proposal = Proposal.decode(entry);
    var id = proposal.id();
    var last = lastApplied.get(id.proposer());
    if (last != null && !id.follows(last)) {
      return;
    }
    lastApplied.put(id.proposer(), id);
    var outcomes = new ArrayList<Outcome>();
    for (var change : proposal.changes()) {
      var outcome = Outcome.of(change, state);
      state = outcome.state();
      outcomes.add(outcome);
    }
    listener.applied(id, outcomes, state);
  }

  @Override
  public byte[] snapshot() {
    var out = new Encoder().int32(lastApplied.size());
    for (var id : lastApplied.values()) {
      id.write(out);
    }
    StateFormat.write(out, state);
    return out.toBytes();
  }

  @Override
  public void restore(byte[] snapshot) {
    var in = new Decoder(snapshot);
    lastApplied.clear();
    for (var id : in.list(Proposal.Id::read)) {
      lastApplied.put(id.proposer(), id);
    }
    state = StateFormat.read(in);
  }
}
