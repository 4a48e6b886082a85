package dev.suvanto.actors.group.classic;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.util.ByteString;

/**
 * The start of what consumers tell each other, which is the same in every version. Clients write
 * these bytes, so any of them may be unreadable.
 *
 * <pre>
 * subscription = version:i16  count:i32  topic...
 * assignment   = version:i16  count:i32  (topic  count:i32  index:i32...)...  userData:i32 (-1)
 * topic        = length:i16  UTF-8
 * </pre>
 */
public final class ConsumerProtocol {
  public static final String TYPE = "consumer";

  private ConsumerProtocol() {}

  static Optional<List<String>> readSubscription(ByteString bytes) {
    var in = bytes.asByteBuffer();
    var topics = new ArrayList<String>();
    try {
      in.getShort();
      for (int left = in.getInt(); left > 0; left--) {
        topics.add(readTopic(in));
      }
      return Optional.of(topics);
    } catch (BufferUnderflowException unreadable) {
      return Optional.empty();
    }
  }

  /** The partitions by topic, of which an unreadable assignment has none. */
  public static Map<String, List<Integer>> readAssignment(ByteString bytes) {
    var in = bytes.asByteBuffer();
    var partitions = new LinkedHashMap<String, List<Integer>>();
    try {
      in.getShort();
      for (int topics = in.getInt(); topics > 0; topics--) {
        var indexes = partitions.computeIfAbsent(readTopic(in), first -> new ArrayList<>());
        for (int left = in.getInt(); left > 0; left--) {
          indexes.add(in.getInt());
        }
      }
      return partitions;
    } catch (BufferUnderflowException unreadable) {
      return Map.of();
    }
  }

  public static ByteString writeAssignment(Map<String, List<Integer>> partitions) {
    var out =
        ByteString.createBuilder().putShort(0, BIG_ENDIAN).putInt(partitions.size(), BIG_ENDIAN);
    partitions.forEach(
        (topic, indexes) -> {
          var name = topic.getBytes(UTF_8);
          out.putShort(name.length, BIG_ENDIAN).putBytes(name).putInt(indexes.size(), BIG_ENDIAN);
          indexes.forEach(index -> out.putInt(index, BIG_ENDIAN));
        });
    return out.putInt(-1, BIG_ENDIAN).result();
  }

  private static String readTopic(ByteBuffer in) {
    var name = new byte[Short.toUnsignedInt(in.getShort())];
    in.get(name);
    return new String(name, UTF_8);
  }
}
