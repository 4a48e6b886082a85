package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Checks every byte of a log that is not open, and repairs what damage has left of it. */
public final class LogVerifier {
  private static final String SIDE_FILE_PREFIX = "damaged-";
  private static final int COPY_CHUNK_BYTES = 256 << 10;
  private static final long ANYWHERE = -1;

  private final Folder folder;
  private final List<String> names;
  private final List<Damage> fileDamages = new ArrayList<>();
  private final List<SegmentSurvey> surveys = new ArrayList<>();
  private final List<SegmentSurvey> overlapping = new ArrayList<>();
  private Manifest manifest = Manifest.EMPTY;
  private WriterHistory history = new WriterHistory();
  private boolean manifestLost;
  private long endOffset;
  private long records;

  private LogVerifier(Folder folder) throws IOException {
    this.folder = folder;
    names = folder.list();
  }

  /** Reports every damage, and changes nothing. A write that never finished is no damage. */
  public static Verification verify(Folder folder) throws IOException {
    var verifier = new LogVerifier(folder);
    verifier.survey();
    var damages = new ArrayList<>(verifier.fileDamages);
    verifier.surveys.forEach(
        survey -> survey.faults().forEach(fault -> damages.add(fault.damage())));
    return verifier.report(damages);
  }

  /**
   * Moves damaged bytes to files named {@code damaged-*} in the same folder, and leaves a log that
   * opens, with a gap where they were. Every whole batch keeps its offset. It needs room for a copy
   * of each damaged segment, and can be run again if it is interrupted.
   *
   * @return what it found, with what was done about each
   * @throws dev.suvanto.persistence.storage.ColdUnavailableException with nothing changed, if there
   *     is a cold directory and it is out of reach
   */
  public static Verification repair(Folder folder) throws IOException {
    folder.recallCold();
    var verifier = new LogVerifier(folder);
    verifier.survey();
    return verifier.report(verifier.mend());
  }

  private Verification report(List<Damage> damages) {
    return new Verification(records, damages);
  }

  private void survey() throws IOException {
    try {
      manifest = Recovery.storedManifest(folder, names).orElse(Manifest.EMPTY);
    } catch (DamagedLogException e) {
      fileDamages.add(e.damage());
      manifestLost = true;
      surveyWithoutManifest();
      return;
    }
    history = WriterHistory.decode(manifest.checkpoint().history());
    endOffset = manifest.checkpoint().endOffset();
    var listed = manifest.segments();
    for (int i = 0; i < listed.size(); i++) {
      var known = listed.get(i);
      survey(known, manifest.checkpoint().open() && i == listed.size() - 1, known.baseOffset());
    }
    for (var name : Recovery.laterSegments(manifest, names)) {
      long expected = endOffset;
      boolean soundSoFar = surveys.stream().allMatch(survey -> survey.faults().isEmpty());
      var found = survey(Extent.empty(name, expected), true, soundSoFar ? expected : ANYWHERE);
      if (soundSoFar && found.faults().isEmpty() && found.sound().baseOffset() > expected) {
        fileDamages.add(
            new Damage(
                folder.locateSegment(name.file()), expected, "the batches before it are missing"));
      }
    }
  }

  /**
   * Orders the segments by what they hold. Two overlap only if the log stopped in the middle of a
   * compaction, and then the older is taken, since the newer may be unfinished.
   */
  private void surveyWithoutManifest() throws IOException {
    var chosen = new TreeMap<Long, Extent>();
    for (var name : Recovery.segmentsIn(names).toList()) {
      var found =
          SegmentSurvey.of(folder, Extent.empty(name, 0), true, ANYWHERE, (batch, ms) -> {});
      var held = found.sound();
      var below = chosen.lowerEntry(held.endOffset());
      if (held.isEmpty()) {
        surveys.add(found);
        endOffset = Math.max(endOffset, found.endOffset());
      } else if (below == null || below.getValue().endOffset() <= held.baseOffset()) {
        chosen.put(held.baseOffset(), held);
      } else {
        overlapping.add(found);
      }
    }
    for (var held : chosen.values()) {
      survey(Extent.empty(held.name(), held.baseOffset()), true, ANYWHERE);
    }
  }

  private SegmentSurvey survey(Extent known, boolean mayHaveGrown, long followOffset)
      throws IOException {
    var found = SegmentSurvey.of(folder, known, mayHaveGrown, followOffset, this::count);
    surveys.add(found);
    endOffset = Math.max(endOffset, found.endOffset());
    if (SegmentIndex.isDamaged(folder, known.name())) {
      fileDamages.add(
          new Damage(
              folder.locate(known.name().indexFile()),
              known.baseOffset(),
              "it fails its checksum, which costs no record"));
    }
    return found;
  }

  private void count(Batch batch, long appendMs) {
    if (batch.baseOffset() >= manifest.checkpoint().endOffset()) {
      history.apply(batch, appendMs);
    }
    if (batch.nextOffset() > manifest.front().startOffset()) {
      records += batch.isControl() ? 0 : batch.recordCount();
    }
  }

  private List<Damage> mend() throws IOException {
    var damages = new ArrayList<Damage>();
    fileDamages.forEach(
        damage -> damages.add(remedied(damage, "what it told was rebuilt from the segments")));
    if (damages.isEmpty() && surveys.stream().allMatch(survey -> survey.faults().isEmpty())) {
      return damages;
    }
    var files =
        new LogFiles(
            folder,
            new SegmentCache(0),
            Optional.of(manifest),
            Recovery.nextNumber(manifest, names));
    var extents = new ArrayList<Extent>();
    for (var survey : surveys) {
      for (var fault : survey.faults()) {
        damages.add(remedied(fault.damage(), setAside(survey.known().name(), fault)));
      }
      extents.add(survey.faults().isEmpty() ? keep(survey) : copySound(files, survey));
    }
    extents.removeIf(Extent::isEmpty);
    for (var survey : overlapping) {
      var name = survey.known().name();
      var damage =
          new Damage(
              folder.locateSegment(name.file()),
              survey.sound().baseOffset(),
              "it overlaps an older segment");
      damages.add(
          remedied(damage, setAside(name, new SegmentSurvey.Fault(damage, 0, Long.MAX_VALUE))));
    }
    if (manifestLost && names.contains(Manifest.FILE)) {
      folder.replace(SIDE_FILE_PREFIX + Manifest.FILE, folder.read(Manifest.FILE).orElseThrow());
    }
    var mended = describe(extents, files.nextNumber());
    mended.store(folder);
    for (String name : Recovery.rubbish(names, mended)) {
      folder.delete(name);
    }
    return damages;
  }

  private static Damage remedied(Damage damage, String remedy) {
    return new Damage(damage.file(), damage.offset(), damage.problem() + "; " + remedy);
  }

  private String setAside(SegmentName name, SegmentSurvey.Fault fault) throws IOException {
    String lost = "the log goes on after a gap";
    if (fault.toPosition() == 0) {
      return lost;
    }
    String sideName = SIDE_FILE_PREFIX + name.file() + "-at-" + fault.fromPosition();
    try (var segment = folder.openSegment(name.file())) {
      long length = Math.min(fault.toPosition(), segment.sizeBytes()) - fault.fromPosition();
      if (length <= 0) {
        return lost;
      }
      try (var side = folder.scratch(sideName)) {
        for (long at = 0; at < length; at += COPY_CHUNK_BYTES) {
          int chunkBytes = (int) Math.min(COPY_CHUNK_BYTES, length - at);
          side.write(at, segment.read(fault.fromPosition() + at, chunkBytes));
        }
        side.force();
      }
      return length + " bytes were set aside in " + folder.locate(sideName);
    }
  }

  private Extent keep(SegmentSurvey survey) throws IOException {
    var known = survey.known();
    var extent = survey.sound().endPosition() == known.endPosition() ? known : survey.sound();
    if (!extent.isEmpty()) {
      Recovery.seal(folder, extent, survey.durable().position());
      if (SegmentIndex.isDamaged(folder, extent.name())) {
        folder.delete(extent.name().indexFile());
        SegmentIndex.rebuilt(folder, extent).store(folder, extent);
      }
    }
    return extent;
  }

  private Extent copySound(LogFiles files, SegmentSurvey survey) throws IOException {
    var sound = survey.sound();
    if (sound.isEmpty()) {
      return sound;
    }
    boolean compacted = sound.name().kind() == SegmentName.Kind.SNAPSHOT;
    var name = files.newName(compacted ? SegmentName.Kind.SNAPSHOT : SegmentName.Kind.COPY);
    var copy = OpenSegment.create(files, name, sound.baseOffset());
    try {
      SegmentSurvey.of(
          folder,
          survey.known(),
          survey.mayHaveGrown(),
          ANYWHERE,
          (batch, appendMs) -> copy.append(batch, appendMs, appendMs));
      return copy.complete().extent();
    } finally {
      copy.release();
    }
  }

  private Manifest describe(List<Extent> extents, long nextNumber) {
    var front = manifestLost ? guessFront(extents) : manifest.front();
    var snapshot =
        extents.stream()
            .filter(extent -> extent.endOffset() > front.startOffset())
            .filter(extent -> extent.endOffset() <= front.snapshotEndOffset())
            .toList();
    return new Manifest(
        new Manifest.Front(
            front.startOffset(),
            front.historyStartMs(),
            front.snapshotEndOffset(),
            front.tombstoneHorizon(),
            front.nextTombstoneExpiryMs(),
            snapshot),
        new Manifest.Checkpoint(endOffset, nextNumber, false, extents, history.encode()));
  }

  /** Assumes the worst of what compaction and retention have removed. */
  private Manifest.Front guessFront(List<Extent> extents) {
    long snapshotEnd = 0;
    long historyStartMs = Long.MIN_VALUE;
    for (var extent : extents) {
      if (extent.name().kind() == SegmentName.Kind.SNAPSHOT) {
        snapshotEnd = extent.endOffset();
        historyStartMs = Math.max(historyStartMs, extent.lastAppendMs());
      }
    }
    long startOffset = 0;
    if (snapshotEnd == 0 && !extents.isEmpty() && extents.get(0).baseOffset() > 0) {
      startOffset = extents.get(0).baseOffset();
      historyStartMs = extents.get(0).firstAppendMs();
    }
    var expiry = snapshotEnd == 0 ? OptionalLong.empty() : OptionalLong.of(historyStartMs);
    return new Manifest.Front(
        startOffset, historyStartMs, snapshotEnd, snapshotEnd, expiry, List.of());
  }
}
