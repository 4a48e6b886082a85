package dev.suvanto.codec.binary;

import dev.suvanto.codec.binary.ClassLayout.Slot;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a stored class into today's, matching fields by name. */
final class StructReader implements Readers.Reader {
  private static final int DROPPED = -1;

  private final Schema.Struct stored;
  private final JavaType target;
  private final ClassLayout layout;
  private final List<Slot> slots;

  /** For each stored field, the slot that it fills. */
  private final int[] destinations;

  /** The slots that no stored field fills. */
  private final int[] gained;

  private final Readers.Reader[] readers;

  StructReader(Schema.Struct stored, JavaType target) {
    this.stored = stored;
    this.target = target;
    layout = new ClassLayout(target);
    slots = layout.slots();
    List<String> names = stored.fields().stream().map(Schema.Member::name).toList();
    destinations = new int[names.size()];
    Arrays.fill(destinations, DROPPED);
    for (int slot = 0; slot < slots.size(); slot++) {
      int field = names.indexOf(slots.get(slot).name());
      if (field >= 0) {
        destinations[field] = slot;
      }
    }
    for (int slot = 0; slot < slots.size(); slot++) {
      for (String former : Names.former(slots.get(slot).field())) {
        int field = names.indexOf(former);
        if (field >= 0 && destinations[field] == DROPPED && !filled(slot)) {
          destinations[field] = slot;
        }
      }
    }
    gained = IntStream.range(0, slots.size()).filter(slot -> !filled(slot)).toArray();
    readers = new Readers.Reader[destinations.length];
  }

  private boolean filled(int slot) {
    return Arrays.stream(destinations).anyMatch(destination -> destination == slot);
  }

  /** A step of its own, since a field's reader may lead back to this one. */
  void link(Readers source) {
    for (int i = 0; i < readers.length; i++) {
      Form form = stored.fields().get(i).form();
      if (destinations[i] == DROPPED) {
        readers[i] = source.skipping(form);
      } else {
        Slot slot = slots.get(destinations[i]);
        readers[i] = source.reader(form, slot.type(), slot.where());
      }
    }
  }

  /**
   * Whether the stored class is a version of today's, rather than another class read by mistake.
   * Under a new name, one of the two must have all the other's fields.
   */
  boolean sameClass() {
    int shared = slots.size() - gained.length;
    return stored.name().equals(target.name())
        || Names.former(target.raw()).contains(stored.name())
        || (shared > 0 && shared == Math.min(slots.size(), destinations.length));
  }

  @Override
  public Object read(Wire.In in) {
    in.enter();
    @Nullable Object[] values = new Object[slots.size()];
    for (int i = 0; i < readers.length; i++) {
      Object value = readers[i].read(in);
      if (destinations[i] != DROPPED) {
        values[destinations[i]] = value;
      }
    }
    for (int slot : gained) {
      values[slot] = layout.whenMissing(slot);
    }
    in.leave();
    return layout.build(values);
  }
}
