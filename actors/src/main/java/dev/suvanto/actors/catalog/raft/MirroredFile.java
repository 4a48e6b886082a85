package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.catalog.raft.Copy.Reach;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.persistence.storage.PlainFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/**
 * A checkpoint and the appends after it, kept twice in space that was written ahead.
 *
 * <p>At every moment one file durably holds all that was acknowledged. An append is forced in the
 * main file, and only then copied to the mirror. A checkpoint overwrites the files from their
 * start, one after the other, beginning with the one that can be spared. So nothing needs new space
 * or a rename, and damage to either file loses nothing.
 *
 * <p>After any failure but a full disk in {@link #reserve}, close this and open it again. The next
 * checkpoint then writes every byte anew, so a failed force is never repeated on the same bytes.
 */
final class MirroredFile implements Closeable {
  private static final int GROWTH_STEP_BYTES = 32 << 10;

  private final Folder folder;
  private final PlainFile main;
  private final PlainFile mirror;
  private long capacityBytes;
  private boolean mainIsWhole;
  private Reach reach;

  private MirroredFile(Folder folder, PlainFile main, PlainFile mirror, Recovery recovered) {
    this.folder = folder;
    this.main = main;
    this.mirror = mirror;
    mainIsWhole = recovered.bestIsMain;
    reach = recovered.best.reach;
  }

  /** The first write must be a checkpoint, which leaves any unfinished append behind. */
  static MirroredFile open(Folder folder, Recovery recovered) throws IOException {
    var main = folder.file(Recovery.MAIN);
    Closeable opened = main;
    try {
      var file = new MirroredFile(folder, main, folder.file(Recovery.MIRROR), recovered);
      opened = file;
      file.capacityBytes = Math.min(main.sizeBytes(), file.mirror.sizeBytes());
      if (!recovered.bestIsForced()) {
        // Writing the same bytes again cannot tear them.
        writeDurably(file.whole(), Copy.FIRST_FRAME, recovered.best.frames());
      }
      return file;
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  long usedBytes() {
    return reach.end();
  }

  long freeBytes() {
    return capacityBytes - reach.end();
  }

  /**
   * Grows both files to at least this size. A full disk leaves them usable. Once there is a
   * catalog, this leaves alone the space that the data directory holds back for clearing a full
   * disk.
   */
  void reserve(long bytes) throws IOException {
    if (bytes > capacityBytes && reach.generation() > 0) {
      for (var name : List.of(Recovery.MAIN, Recovery.MIRROR)) {
        try (var modest = folder.scratch(name)) {
          grow(modest, rounded(bytes));
        }
      }
    }
    require(bytes);
  }

  private void require(long bytes) throws IOException {
    if (bytes <= capacityBytes) {
      return;
    }
    long target = rounded(bytes);
    grow(main, target);
    grow(mirror, target);
    if (reach.generation() > 0) {
      // Appends force the main file alone, and a power cut must not take the mirror's room away.
      mirror.force();
    }
    capacityBytes = target;
  }

  /** Durably replaces all content. */
  void checkpoint(byte[] payload) throws IOException {
    var frame = new Frame(reach.generation() + 1, payload);
    var next = new Reach(frame.generation, Copy.FIRST_FRAME + frame.sizeBytes());
    require(next.end());
    var bytes = frame.toBytes();
    writeDurably(mainIsWhole ? mirror : main, Copy.FIRST_FRAME, bytes);
    writeDurably(whole(), Copy.FIRST_FRAME, bytes);
    mainIsWhole = true;
    mark(next);
  }

  /** Durably adds to the content. */
  void append(byte[] payload) throws IOException {
    var frame = new Frame(reach.generation(), payload);
    var next = new Reach(frame.generation, reach.end() + frame.sizeBytes());
    require(next.end());
    var bytes = frame.toBytes();
    writeDurably(main, reach.end(), bytes);
    mirror.write(reach.end(), bytes);
    mark(next);
  }

  private void mark(Reach forced) throws IOException {
    reach = forced;
    var mark = forced.toMark();
    mirror.write(0, mark);
    main.write(0, mark);
  }

  private PlainFile whole() {
    return mainIsWhole ? main : mirror;
  }

  private static void writeDurably(PlainFile file, int position, byte[] bytes) throws IOException {
    file.write(position, bytes);
    file.force();
  }

  private static long rounded(long bytes) {
    return (bytes / GROWTH_STEP_BYTES + 1) * GROWTH_STEP_BYTES;
  }

  private static void grow(PlainFile file, long target) throws IOException {
    for (long size = file.sizeBytes(); size < target; size += GROWTH_STEP_BYTES) {
      file.write(size, new byte[(int) Math.min(GROWTH_STEP_BYTES, target - size)]);
    }
  }

  @Override
  public void close() throws IOException {
    try (main) {
      mirror.close();
    }
  }
}
