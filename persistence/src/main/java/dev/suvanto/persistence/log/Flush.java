package dev.suvanto.persistence.log;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One group commit: everything that had been appended when it began. Usually that takes a single
 * force. One that meets a new segment, or much data since the last, also stores a checkpoint.
 */
public final class Flush {
  private final LogFiles files;
  private final long sequence;
  private final long shape;
  private final long endOffset;
  private final List<Part> parts;
  private final Manifest.@Nullable Checkpoint checkpoint;
  private volatile boolean forced;

  /** A segment as the flush found it. */
  record Part(OpenSegment file, Extent extent, SegmentIndex index, boolean sealed) {}

  Flush(
      LogFiles files,
      long sequence,
      long shape,
      long endOffset,
      List<Part> parts,
      Manifest.@Nullable Checkpoint checkpoint) {
    this.files = files;
    this.sequence = sequence;
    this.shape = shape;
    this.endOffset = endOffset;
    this.parts = parts;
    this.checkpoint = checkpoint;
  }

  /** Everything before this is durable once {@link #force} has returned. */
  long endOffset() {
    return endOffset;
  }

  /**
   * Blocks until the data is on the disk. Any thread may call it, while the log goes on.
   *
   * @throws IOException after which the log takes no more writes: abandon it and open it again
   */
  public void force() throws IOException {
    try {
      write();
    } catch (IOException e) {
      throw files.failed(e);
    }
  }

  /** Like {@link #force}, but a disk too full for the checkpoint leaves the log usable. */
  void write() throws IOException {
    files.requireSound();
    for (var part : parts) {
      part.file().force(part.extent().endPosition());
    }
    if (checkpoint != null) {
      files.store(sequence, checkpoint, parts);
    }
    for (var part : parts) {
      part.file().mark(part.extent());
      if (part.sealed()) {
        part.file().finish();
      }
    }
    forced = true;
  }

  long shape() {
    return shape;
  }

  List<Part> parts() {
    return parts;
  }

  boolean isForced() {
    return forced;
  }
}
