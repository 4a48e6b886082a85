package dev.suvanto.persistence.log;

import java.io.IOException;
import java.util.List;

/** A segment that is not in cold storage, as the log's thread sees it in one turn. */
public final class HotSegment {
  private final LogFiles files;
  private final Segment segment;
  private final boolean sealed;
  private final boolean settled;

  /** A segment's file, kept as it is for any one thread until this is closed. */
  public static final class Held implements AutoCloseable {
    private final LogFiles files;
    private final Extent extent;
    private final Pins pins;

    /** A change to the log's folder. */
    public interface Change {
      void make() throws IOException;
    }

    private Held(LogFiles files, Segment segment) {
      this.files = files;
      extent = segment.extent();
      pins = new Pins(List.of(segment));
    }

    /** Its name in the log's folder. */
    public String name() {
      return extent.name().file();
    }

    /** The file's bytes past this are no part of the log. */
    public long endPosition() {
      return extent.endPosition();
    }

    /** False once the log has failed or is closed. Another may then own the folder. */
    public boolean isOfOpenLog() {
      return files.isSound();
    }

    /** Makes a change during which the log cannot close, or throws if it has. */
    public void whileOpen(Change change) throws IOException {
      files.whileOpen(
          () -> {
            change.make();
            return change;
          });
    }

    @Override
    public void close() {
      pins.close();
    }
  }

  HotSegment(LogFiles files, Segment segment, Tail tail) {
    this.files = files;
    this.segment = segment;
    sealed = !tail.isActive(segment);
    settled = tail.isSettled(segment);
  }

  public SegmentInfo info() {
    return segment.extent().info(sealed);
  }

  /** Whether it is sealed, and a flush has recorded that. Only then can it be held. */
  public boolean isSettled() {
    return settled;
  }

  public Held hold() {
    if (!settled) {
      throw new IllegalStateException(segment.extent().name().file() + " may still be written to");
    }
    return new Held(files, segment);
  }
}
