package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Message.Entry;
import dev.suvanto.actors.catalog.raft.Replica;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A seat's state machine, with its latest entries, from which a member can go on following. */
final class Backlog implements Replica {
  private static final int MAX_BYTES = 4 << 20;
  private static final int MAX_ENTRIES = 10_000;

  private final CatalogMachine machine = new CatalogMachine((id, outcomes, after) -> {});
  private final Deque<Entry> entries = new ArrayDeque<>();
  private final Consumer<Entry> applied;
  private long bytes;

  Backlog(Consumer<Entry> applied) {
    this.applied = applied;
  }

  CatalogMachine.Image image() {
    return machine.image();
  }

  /** The entries after a position, unless some are gone or the asker has nothing yet. */
  Optional<List<Entry>> after(long position) {
    return position == 0 || position < image().position() - entries.size()
        ? Optional.empty()
        : Optional.of(entries.stream().filter(entry -> entry.position() > position).toList());
  }

  @Override
  public void apply(byte[] proposal) {
    long before = image().position();
    machine.apply(proposal);
    if (image().position() == before) {
      return;
    }
    var entry = new Entry(image().position(), proposal);
    entries.add(entry);
    bytes += proposal.length;
    while (bytes > MAX_BYTES || entries.size() > MAX_ENTRIES) {
      bytes -= entries.remove().bytes().length;
    }
    applied.accept(entry);
  }

  @Override
  public byte[] snapshot() {
    return machine.snapshot();
  }

  @Override
  public void restore(byte[] snapshot) {
    machine.restore(snapshot);
    entries.clear();
    bytes = 0;
  }
}
