package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Brings a log's folder to a state in which its manifest describes all of it, and all is durable.
 *
 * <p>The manifest holds everything up to its checkpoint. What followed lies in the rest of the
 * segment that was open then, and in segments with later numbers. Those are scanned in order, until
 * a batch fails its checks or does not follow the one before. Stopping short of a {@link
 * DurableMark} is damage, and changes nothing; stopping anywhere else is the end of the log.
 *
 * <p>Bytes past the mark may be readable and yet not be on the disk: after a failed force the
 * operating system calls them clean, and another force would succeed without storing them. So they
 * are written afresh before they are forced. No segment found here is ever appended to again.
 */
final class Recovery {
  private static final int REWRITE_CHUNK_BYTES = 256 << 10;

  private final Folder folder;
  private final List<String> names;
  private final Optional<Manifest> stored;
  private final Manifest manifest;
  private final List<Extent> tail;
  private final WriterHistory history;
  private final List<Scanned> scanned = new ArrayList<>();
  private long endOffset;

  private record Scanned(Extent extent, SegmentIndex index, long durablePosition) {}

  private Recovery(Folder folder) throws IOException {
    this.folder = folder;
    names = folder.list();
    stored = storedManifest(folder, names);
    manifest = stored.orElse(Manifest.EMPTY);
    tail = new ArrayList<>(manifest.checkpoint().tail());
    history = WriterHistory.decode(manifest.checkpoint().history());
    endOffset = manifest.checkpoint().endOffset();
  }

  static LogFiles open(Folder folder, SegmentCache cache) throws IOException {
    var recovery = new Recovery(folder);
    recovery.scan();
    return recovery.commit(cache);
  }

  /** The manifest, which only a log that has got no further than its first segment may lack. */
  static Optional<Manifest> storedManifest(Folder folder, List<String> names) throws IOException {
    var stored = Manifest.read(folder);
    var first = new SegmentName(SegmentName.Kind.TAIL, 0);
    if (stored.isEmpty() && segmentsIn(names).anyMatch(name -> !name.equals(first))) {
      throw Manifest.missing(folder);
    }
    return stored;
  }

  static Stream<SegmentName> segmentsIn(List<String> names) {
    return names.stream()
        .flatMap(name -> SegmentName.parse(name).stream())
        .sorted(Comparator.comparingLong(SegmentName::number));
  }

  /** The segments that appends began after the checkpoint, oldest first. */
  static List<SegmentName> laterSegments(Manifest manifest, List<String> names) {
    return segmentsIn(names)
        .filter(name -> name.kind() == SegmentName.Kind.TAIL)
        .filter(name -> name.number() >= manifest.checkpoint().nextNumber())
        .toList();
  }

  /** False for a segment whose creation was interrupted. */
  static boolean hasFile(Folder folder, SegmentName name) throws IOException {
    try {
      folder.openSegment(name.file()).close();
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** How far a segment that may have grown past this extent is known to have been forced. */
  static DurableMark durableMark(Folder folder, Extent known) throws IOException {
    Optional<DurableMark> mark;
    try (var file = SegmentCursor.openFile(folder, known)) {
      mark = DurableMark.read(file, known.name());
    }
    if (mark.isEmpty() && !known.isEmpty()) {
      throw new DamagedLogException(
          folder.locateSegment(known.name().file()), known.baseOffset(), "its first page is lost");
    }
    return mark.filter(found -> found.position() > known.endPosition())
        .orElse(DurableMark.atEndOf(known));
  }

  private void scan() throws IOException {
    var present = new HashSet<>(names);
    for (var extent : manifest.segments()) {
      // Opening finds a cold segment whose entry in the folder has been lost.
      if (!present.contains(extent.name().file()) && !hasFile(folder, extent.name())) {
        throw SegmentCursor.missing(folder, extent);
      }
    }
    if (manifest.checkpoint().open()) {
      scan(tail.remove(tail.size() - 1));
    }
    for (var name : laterSegments(manifest, names)) {
      if (hasFile(folder, name)) {
        scan(Extent.empty(name, endOffset));
      }
    }
  }

  private void scan(Extent known) throws IOException {
    long durablePosition = durableMark(folder, known).position();
    var index = SegmentIndex.EMPTY;
    if (!known.isEmpty()) {
      requireUncut(known);
      var found = SegmentIndex.stored(folder, known);
      index = found.isPresent() ? found.get() : SegmentIndex.rebuilt(folder, known);
    }
    var extent = known;
    try (var cursor = SegmentCursor.open(folder, known.cutAt(endOffset, Long.MAX_VALUE))) {
      cursor.seek(known.endPosition(), endOffset);
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        if (batch.baseOffset() != endOffset) {
          throw new DamagedLogException(
              folder.locateSegment(known.name().file()),
              endOffset,
              "the batches before offset " + batch.baseOffset() + " are missing");
        }
        index = index.plus(extent, batch);
        extent = extent.plus(batch, cursor.appendMs(), cursor.appendMs());
        history.apply(batch, cursor.appendMs());
        endOffset = batch.nextOffset();
      }
    } catch (DamagedLogException end) {
      if (extent.endPosition() < durablePosition) {
        throw end;
      }
    }
    if (!extent.isEmpty()) {
      tail.add(extent);
      scanned.add(new Scanned(extent, index, durablePosition));
    }
  }

  private void requireUncut(Extent known) throws IOException {
    try (var cursor = SegmentCursor.open(folder, known)) {
      // Reading on to the cut finds the first offset that it has taken, and throws there.
      while (cursor.isCut()) {
        cursor.next();
      }
    }
  }

  private LogFiles commit(SegmentCache cache) throws IOException {
    long nextNumber = nextNumber(manifest, names);
    var recovered =
        new Manifest(
            manifest.front(),
            new Manifest.Checkpoint(endOffset, nextNumber, false, tail, history.encode()));
    var rubbish = rubbish(names, recovered);
    if (scanned.isEmpty() && rubbish.isEmpty()) {
      if (stored.isPresent()) {
        // Its writer may have died between renaming it and forcing that.
        folder.forceNames();
      }
      return new LogFiles(folder, cache, stored, nextNumber);
    }
    for (var segment : scanned) {
      seal(folder, segment.extent(), segment.durablePosition());
      segment.index().store(folder, segment.extent());
    }
    recovered.store(folder);
    for (String name : rubbish) {
      folder.delete(name);
    }
    return new LogFiles(folder, cache, Optional.of(recovered), nextNumber);
  }

  static long nextNumber(Manifest manifest, List<String> names) {
    return Math.max(
        manifest.checkpoint().nextNumber(),
        segmentsIn(names).mapToLong(name -> name.number() + 1).max().orElse(0));
  }

  /** The log's own files that this manifest has no use for. */
  static List<String> rubbish(List<String> names, Manifest manifest) {
    var used = new HashSet<String>();
    for (var extent : manifest.segments()) {
      used.add(extent.name().file());
      used.add(extent.name().indexFile());
    }
    return names.stream()
        .filter(name -> !used.contains(name))
        .filter(name -> SegmentName.parse(name.split("\\.", 2)[0]).isPresent())
        .toList();
  }

  /** Makes a scanned segment durable, and frees what lies after its end. */
  static void seal(Folder folder, Extent extent, long durablePosition) throws IOException {
    if (folder.isCold(extent.name().file())) {
      return;
    }
    try (var file = folder.openSegment(extent.name().file())) {
      file.truncate(extent.endPosition());
      for (long at = durablePosition; at < extent.endPosition(); ) {
        byte[] bytes =
            file.read(at, (int) Math.min(REWRITE_CHUNK_BYTES, extent.endPosition() - at));
        file.write(at, bytes);
        at += bytes.length;
      }
      if (durablePosition < extent.endPosition()) {
        file.force();
        file.forceName();
      }
    }
  }
}
