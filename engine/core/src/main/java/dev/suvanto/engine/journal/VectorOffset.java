package dev.suvanto.engine.journal;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.apache.pekko.persistence.query.Offset;
import org.jspecify.annotations.Nullable;

/**
 * How far a query has got: the next offset in each partition of each topic that has given it an
 * event. One number could not say that without a gap, since partitions do not wait for each other.
 * Immutable.
 *
 * <pre>
 * bytes = version 1 (= 1), then for each topic:
 *         the two halves of its id, xored 8 (little-endian), partitions, each one's offset
 * </pre>
 *
 * The numbers are varints, since offset stores keep these bytes in 255 characters of Base64.
 */
public final class VectorOffset extends Offset {
  static final VectorOffset START = new VectorOffset(new long[0], new long[0][]);

  private static final int VERSION = 1;

  private final long[] topics;
  private final long[][] offsets;

  private VectorOffset(long[] topics, long[][] offsets) {
    this.topics = topics;
    this.offsets = offsets;
  }

  public static Offset parse(String text) {
    return of(Base64.getDecoder().decode(text));
  }

  static VectorOffset of(byte[] bytes) {
    var topics = new ArrayList<Long>();
    var offsets = new ArrayList<long[]>();
    try (var in = new Input(bytes)) {
      if (in.readByte() != VERSION) {
        throw new KryoException("it has another version");
      }
      while (!in.end()) {
        topics.add(in.readLong());
        int partitions = in.readVarInt(true);
        if (partitions < 0 || partitions > bytes.length) {
          throw new KryoException("it is cut short");
        }
        var next = new long[partitions];
        for (int i = 0; i < partitions; i++) {
          next[i] = in.readVarLong(true);
          if (next[i] < 0) {
            throw new KryoException("it holds a negative position");
          }
        }
        offsets.add(next);
      }
    } catch (KryoException e) {
      throw new IllegalArgumentException(
          "This is no offset of suvanto.query: " + e.getMessage(), e);
    }
    return new VectorOffset(
        topics.stream().mapToLong(id -> id).toArray(), offsets.toArray(long[][]::new));
  }

  long in(PartitionId partition) {
    int at = indexOf(partition.topicId());
    return at < 0 || partition.index() >= offsets[at].length ? 0 : offsets[at][partition.index()];
  }

  VectorOffset with(PartitionId partition, long nextOffset) {
    int at = indexOf(partition.topicId());
    var ids = topics;
    if (at < 0) {
      at = topics.length;
      ids = Arrays.copyOf(topics, at + 1);
      ids[at] = fold(partition.topicId());
    }
    var all = Arrays.copyOf(offsets, ids.length);
    var before = at < offsets.length ? offsets[at] : new long[0];
    all[at] = Arrays.copyOf(before, Math.max(before.length, partition.index() + 1));
    all[at][partition.index()] = nextOffset;
    return new VectorOffset(ids, all);
  }

  /** Whether it names none but these topics. */
  boolean isWithin(List<TopicInfo> known) {
    return known.stream().filter(topic -> indexOf(topic.id()) >= 0).count() == topics.length;
  }

  byte[] toBytes() {
    try (var out = new Output(64, -1)) {
      out.writeByte(VERSION);
      for (int at = 0; at < topics.length; at++) {
        out.writeLong(topics[at]);
        out.writeVarInt(offsets[at].length, true);
        for (long offset : offsets[at]) {
          out.writeVarLong(offset, true);
        }
      }
      return out.toBytes();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VectorOffset that
        && Arrays.equals(topics, that.topics)
        && Arrays.deepEquals(offsets, that.offsets);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(offsets);
  }

  @Override
  public String toString() {
    return Base64.getEncoder().encodeToString(toBytes());
  }

  private int indexOf(UUID topic) {
    long id = fold(topic);
    for (int at = 0; at < topics.length; at++) {
      if (topics[at] == id) {
        return at;
      }
    }
    return -1;
  }

  private static long fold(UUID id) {
    return id.getMostSignificantBits() ^ id.getLeastSignificantBits();
  }
}
