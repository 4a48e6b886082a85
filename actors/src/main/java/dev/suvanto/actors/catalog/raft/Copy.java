package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.network.Encoder;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What can be read from one of the two files.
 *
 * <pre>
 *   0  the mark: a frame whose payload is an int32, the end of what was forced in its generation
 * 512  the checkpoint: a frame that opens a generation
 *      frames of that generation, one for each append
 *      reserved space: zeros, or leftovers of earlier generations
 * </pre>
 */
final class Copy {
  static final int FIRST_FRAME = 512;

  /** A point in the history of the files. */
  record Reach(long generation, int end) {
    static final Reach NOTHING = new Reach(0, FIRST_FRAME);

    boolean before(Reach other) {
      return generation != other.generation ? generation < other.generation : end < other.end;
    }

    byte[] toMark() {
      return new Frame(generation, new Encoder().int32(end).toBytes()).toBytes();
    }
  }

  final String location;
  final List<byte[]> payloads = new ArrayList<>();
  final Reach reach;
  final Reach mark;
  private final byte[] file;

  Copy(Folder folder, String name) throws IOException {
    location = folder.locate(name);
    file = folder.read(name).orElse(new byte[0]);
    var marked = Frame.at(file, 0, location);
    mark =
        marked == null
            ? Reach.NOTHING
            : new Reach(marked.generation, ByteBuffer.wrap(marked.payload).getInt());
    int end = FIRST_FRAME;
    var frame = Frame.at(file, end, location);
    long generation = frame == null ? 0 : frame.generation;
    while (frame != null && frame.generation == generation) {
      payloads.add(frame.payload);
      end += frame.sizeBytes();
      frame = Frame.at(file, end, location);
    }
    reach = new Reach(generation, end);
  }

  boolean blank() {
    return Arrays.equals(file, new byte[file.length]);
  }

  /** The sound frames, as they are stored. */
  byte[] frames() {
    return Arrays.copyOfRange(file, FIRST_FRAME, reach.end());
  }

  /** Where this copy stops being of use, measured against a point that it should reach. */
  String failure(Reach expected) {
    return location
        + " at byte "
        + (reach.generation() == expected.generation() ? reach.end() : FIRST_FRAME);
  }
}
