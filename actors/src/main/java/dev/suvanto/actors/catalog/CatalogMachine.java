package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.raft.Replica;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.pcollections.TreePMap;

/**
 * The catalog's state machine. A proposal takes effect once, however often and however late the log
 * repeats it.
 */
final class CatalogMachine implements Replica {
  /** Hears what came of each change of a proposal, in order. */
  @FunctionalInterface
  interface Listener {
    void applied(Proposal.Id id, List<Outcome> outcomes, CatalogState after);
  }

  /**
   * All that the machine holds. As bytes: int64 position, the list of each proposer's last id, then
   * the {@link StateFormat}.
   *
   * @param position how many proposals have been applied
   */
  record Image(long position, TreePMap<UUID, Proposal.Id> lastApplied, CatalogState state) {
    /** Whether that proposal has had its effect, or now never can. */
    boolean isPast(Proposal.Id id) {
      var last = lastApplied.get(id.proposer());
      return last != null && !id.follows(last);
    }

    /** The latest run of that proposer that has been heard, or 0. */
    long runOf(UUID proposer) {
      var last = lastApplied.get(proposer);
      return last == null ? 0 : last.run();
    }

    static void write(Encoder out, Image image) {
      out.int64(image.position).int32(image.lastApplied.size());
      image.lastApplied.values().forEach(id -> id.write(out));
      StateFormat.write(out, image.state);
    }

    static Image read(Decoder in) {
      long position = in.int64();
      var lastApplied = TreePMap.<UUID, Proposal.Id>empty();
      for (var id : in.list(Proposal.Id::read)) {
        lastApplied = lastApplied.plus(id.proposer(), id);
      }
      return new Image(position, lastApplied, StateFormat.read(in));
    }
  }

  private final Listener listener;
  private Image image = new Image(0, TreePMap.empty(), CatalogState.EMPTY);

  CatalogMachine(Listener listener) {
    this.listener = listener;
  }

  CatalogState state() {
    return image.state;
  }

  Image image() {
    return image;
  }

  void adopt(Image later) {
    image = later;
  }

  @Override
  public void apply(byte[] entry) {
    var proposal = Proposal.decode(entry);
    var id = proposal.id();
    if (image.isPast(id)) {
      return;
    }
    var state = image.state;
    var outcomes = new ArrayList<Outcome>();
    for (var change : proposal.changes()) {
      var outcome = Outcome.of(change, state);
      state = outcome.state();
      outcomes.add(outcome);
    }
    image = new Image(image.position + 1, image.lastApplied.plus(id.proposer(), id), state);
    listener.applied(id, outcomes, state);
  }

  @Override
  public byte[] snapshot() {
    var out = new Encoder();
    Image.write(out, image);
    return out.toBytes();
  }

  @Override
  public void restore(byte[] snapshot) {
    image = Image.read(new Decoder(snapshot));
  }
}
