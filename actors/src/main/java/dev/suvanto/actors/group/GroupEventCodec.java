package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.GroupEvent.Committed;
import dev.suvanto.actors.group.GroupEvent.Created;
import dev.suvanto.actors.group.GroupEvent.Deleted;
import dev.suvanto.actors.group.GroupEvent.Evicted;
import dev.suvanto.actors.group.GroupEvent.Granted;
import dev.suvanto.actors.group.GroupEvent.Joined;
import dev.suvanto.actors.group.GroupEvent.Left;
import dev.suvanto.actors.group.GroupEvent.Released;
import dev.suvanto.actors.group.GroupEvent.Revoked;
import dev.suvanto.actors.group.GroupEvent.TopicDropped;
import dev.suvanto.actors.group.GroupStatus.Eviction;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.partition.LogPosition;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Group events as bytes. Numbers are big-endian, and text is as {@link DataOutput#writeUTF} has it.
 *
 * <pre>
 * event      = version:u8 (1)  type:u8  group:text  body
 *
 *  1 Created       epoch:i64
 *  2 Deleted
 *  3 Joined        member  name:text  count:i32  topic:text...
 *  4 Left          member
 *  5 Evicted       memberId:text  name:text  atMs:i64  why:text
 *  6 Granted       member  epoch:i64  partitions
 *  7 Revoked       partitions
 *  8 Released      partitions
 *  9 Committed     sequence:i64  partitions  (offset:i64  leaderEpoch:i32) for each
 * 10 TopicDropped  topicId:u128
 * 11 and above    length:i32, then that many bytes as {@link PackedEvents} has them
 *
 * member     = nodeId:i32  incarnation:i64  number:i64
 * partitions = count:i32  (0:u8  topicId:u128  topic:text  index:i32 | 1:u8  index:i32)...
 *              where 1 means the topic of the partition before
 * </pre>
 */
final class GroupEventCodec {
  private static final int VERSION = 1;

  private static final int CREATED = 1;
  private static final int DELETED = 2;
  private static final int JOINED = 3;
  private static final int LEFT = 4;
  private static final int EVICTED = 5;
  private static final int GRANTED = 6;
  private static final int REVOKED = 7;
  private static final int RELEASED = 8;
  private static final int COMMITTED = 9;
  private static final int TOPIC_DROPPED = 10;

  private GroupEventCodec() {}

  static void write(GroupEvent event, DataOutput out) throws IOException {
    if (event instanceof Created created) {
      begin(CREATED, event, out);
      out.writeLong(created.epoch());
    } else if (event instanceof Deleted) {
      begin(DELETED, event, out);
    } else if (event instanceof Joined joined) {
      begin(JOINED, event, out);
      writeMember(joined.member(), out);
      out.writeUTF(joined.name());
      out.writeInt(joined.topics().size());
      for (var topic : joined.topics()) {
        out.writeUTF(topic);
      }
    } else if (event instanceof Left left) {
      begin(LEFT, event, out);
      writeMember(left.member(), out);
    } else if (event instanceof Evicted evicted) {
      begin(EVICTED, event, out);
      out.writeUTF(evicted.eviction().memberId());
      out.writeUTF(evicted.eviction().memberName());
      out.writeLong(evicted.eviction().atMs());
      out.writeUTF(evicted.eviction().why());
    } else if (event instanceof Granted granted) {
      begin(GRANTED, event, out);
      writeMember(granted.member(), out);
      out.writeLong(granted.epoch());
      writePartitions(granted.partitions(), out);
    } else if (event instanceof Revoked revoked) {
      begin(REVOKED, event, out);
      writePartitions(revoked.partitions(), out);
    } else if (event instanceof Released released) {
      begin(RELEASED, event, out);
      writePartitions(released.partitions(), out);
    } else if (event instanceof Committed committed) {
      begin(COMMITTED, event, out);
      out.writeLong(committed.sequence());
      writePartitions(committed.positions().keySet(), out);
      for (var position : committed.positions().values()) {
        out.writeLong(position.offset());
        out.writeInt(position.leaderEpoch());
      }
    } else if (event instanceof TopicDropped dropped) {
      begin(TOPIC_DROPPED, event, out);
      writeId(dropped.topicId(), out);
    } else {
      var body = new Encoder();
      begin(PackedEvents.write(event, body), event, out);
      out.writeInt(body.sizeBytes());
      out.write(body.toBytes());
    }
  }

  static GroupEvent read(DataInput in) throws IOException {
    int version = in.readUnsignedByte();
    if (version != VERSION) {
      throw new IOException(
          "a group event has format version " + version + ", and this release reads " + VERSION);
    }
    int type = in.readUnsignedByte();
    var group = in.readUTF();
    return switch (type) {
      case CREATED -> new Created(group, in.readLong());
      case DELETED -> new Deleted(group);
      case JOINED -> new Joined(group, readMember(in), in.readUTF(), readTopics(in));
      case LEFT -> new Left(group, readMember(in));
      case EVICTED ->
          new Evicted(group, new Eviction(in.readUTF(), in.readUTF(), in.readLong(), in.readUTF()));
      case GRANTED -> new Granted(group, readMember(in), in.readLong(), readPartitions(in));
      case REVOKED -> new Revoked(group, readPartitions(in));
      case RELEASED -> new Released(group, readPartitions(in));
      case COMMITTED -> new Committed(group, in.readLong(), readPositions(in));
      case TOPIC_DROPPED -> new TopicDropped(group, readId(in));
      default -> PackedEvents.read(type, group, in);
    };
  }

  private static void begin(int type, GroupEvent event, DataOutput out) throws IOException {
    out.writeByte(VERSION);
    out.writeByte(type);
    out.writeUTF(event.group());
  }

  private static void writeMember(MemberId member, DataOutput out) throws IOException {
    out.writeInt(member.session().nodeId());
    out.writeLong(member.session().incarnation());
    out.writeLong(member.number());
  }

  private static MemberId readMember(DataInput in) throws IOException {
    return new MemberId(new NodeSession(in.readInt(), in.readLong()), in.readLong());
  }

  private static void writeId(UUID id, DataOutput out) throws IOException {
    out.writeLong(id.getMostSignificantBits());
    out.writeLong(id.getLeastSignificantBits());
  }

  private static UUID readId(DataInput in) throws IOException {
    return new UUID(in.readLong(), in.readLong());
  }

  private static List<String> readTopics(DataInput in) throws IOException {
    var topics = new ArrayList<String>();
    for (int left = in.readInt(); left > 0; left--) {
      topics.add(in.readUTF());
    }
    return topics;
  }

  private static void writePartitions(Collection<PartitionId> partitions, DataOutput out)
      throws IOException {
    out.writeInt(partitions.size());
    UUID previous = null;
    for (var partition : partitions) {
      boolean sameTopic = partition.topicId().equals(previous);
      out.writeBoolean(sameTopic);
      if (!sameTopic) {
        previous = partition.topicId();
        writeId(previous, out);
        out.writeUTF(partition.topic());
      }
      out.writeInt(partition.index());
    }
  }

  private static List<PartitionId> readPartitions(DataInput in) throws IOException {
    var partitions = new ArrayList<PartitionId>();
    PartitionId last = null;
    for (int left = in.readInt(); left > 0; left--) {
      if (!in.readBoolean()) {
        last = new PartitionId(readId(in), in.readUTF(), in.readInt());
      } else if (last != null) {
        last = new PartitionId(last.topicId(), last.topic(), in.readInt());
      } else {
        throw new IOException("a group event names a partition of no topic");
      }
      partitions.add(last);
    }
    return partitions;
  }

  private static Map<PartitionId, LogPosition> readPositions(DataInput in) throws IOException {
    var positions = new LinkedHashMap<PartitionId, LogPosition>();
    for (var partition : readPartitions(in)) {
      positions.put(partition, new LogPosition(in.readLong(), in.readInt()));
    }
    return positions;
  }
}
