package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * One segment, read from end to end and past any damage.
 *
 * @param sound what its whole batches add up to. The end position is right only without faults.
 * @param durable how far it should have been whole
 */
record SegmentSurvey(
    Extent known, boolean mayHaveGrown, Extent sound, DurableMark durable, List<Fault> faults) {
  /** Damage, and the bytes of the file that it takes up. */
  record Fault(Damage damage, long fromPosition, long toPosition) {}

  interface Visitor {
    void visit(Batch batch, long appendMs) throws IOException;
  }

  /**
   * Shows each whole batch to the visitor.
   *
   * @param mayHaveGrown whether to read on past the known extent, as recovery would
   * @param followOffset past the durable mark, where a first batch must start; negative for
   *     anywhere
   */
  static SegmentSurvey of(
      Folder folder, Extent known, boolean mayHaveGrown, long followOffset, Visitor visitor)
      throws IOException {
    var faults = new ArrayList<Fault>();
    var sound = Extent.empty(known.name(), known.baseOffset());
    var durable = DurableMark.atEndOf(known);
    if (!Recovery.hasFile(folder, known.name())) {
      if (!known.isEmpty()) {
        faults.add(new Fault(SegmentCursor.missing(folder, known).damage(), 0, 0));
      }
      return new SegmentSurvey(known, mayHaveGrown, sound, durable, faults);
    }
    try {
      durable = mayHaveGrown ? Recovery.durableMark(folder, known) : durable;
    } catch (DamagedLogException e) {
      faults.add(new Fault(e.damage(), 0, SegmentFile.FIRST_EXCERPT_POSITION));
    }
    long endPosition = mayHaveGrown ? Long.MAX_VALUE : known.endPosition();
    try (var cursor = SegmentCursor.open(folder, known.cutAt(known.endOffset(), endPosition))) {
      while (cursor.position() < endPosition) {
        long position = cursor.position();
        boolean promised = position < durable.position();
        Batch batch;
        try {
          batch = Objects.requireNonNull(cursor.next());
        } catch (DamagedLogException e) {
          if (!promised) {
            break;
          }
          cursor.skipDamage();
          faults.add(
              new Fault(e.damage(), position, Math.min(cursor.position(), durable.position())));
          continue;
        }
        long expected = sound.isEmpty() ? followOffset : sound.endOffset();
        if (!promised && faults.isEmpty() && expected >= 0 && batch.baseOffset() != expected) {
          break;
        }
        visitor.visit(batch, cursor.appendMs());
        sound = sound.plus(batch, cursor.appendMs(), cursor.appendMs());
      }
    }
    return new SegmentSurvey(known, mayHaveGrown, sound, durable, faults);
  }

  /** The offset after the last that the segment is known to have held. */
  long endOffset() {
    return Math.max(durable.offset(), sound.endOffset());
  }
}
