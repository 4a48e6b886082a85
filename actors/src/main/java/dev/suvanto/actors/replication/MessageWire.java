package dev.suvanto.actors.replication;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.replication.Message.Diverged;
import dev.suvanto.actors.replication.Message.End;
import dev.suvanto.actors.replication.Message.Follow;
import dev.suvanto.actors.replication.Message.Image;
import dev.suvanto.actors.replication.Message.ImagePart;
import dev.suvanto.actors.replication.Message.Invite;
import dev.suvanto.actors.replication.Message.Progress;
import dev.suvanto.actors.replication.Message.Records;
import dev.suvanto.persistence.log.LogImage;
import dev.suvanto.persistence.log.Stamped;
import dev.suvanto.persistence.log.Trail;
import java.util.List;

/** A packet is a list of messages, each a tag and then its fields in order. */
final class MessageWire implements Wire<List<Message>> {
  private static final int INVITE = 0;
  private static final int FOLLOW = 1;
  private static final int DIVERGED = 2;
  private static final int IMAGE = 3;
  private static final int IMAGE_PART = 4;
  private static final int RECORDS = 5;
  private static final int PROGRESS = 6;
  private static final int END = 7;

  /** More than the fields of any message, or of one of its batches. */
  private static final int FIELD_BYTES = 512;

  /** At least the room that a message takes in a packet. */
  static long weigh(Message message) {
    if (message instanceof Records records) {
      return weigh(records.batches());
    }
    if (message instanceof ImagePart part) {
      return weigh(part.stretch().batches());
    }
    return (long) FIELD_BYTES + (message instanceof Image image ? image.image().bytes().length : 0);
  }

  static long weigh(List<Stamped> batches) {
    long bytes = FIELD_BYTES;
    for (var stamped : batches) {
      bytes += stamped.batch().sizeBytes();
    }
    return bytes;
  }

  @Override
  public void write(Encoder out, List<Message> packet) {
    out.list(packet, MessageWire::writeOne);
  }

  @Override
  public List<Message> read(Decoder in) {
    return in.list(MessageWire::readOne);
  }

  private static void writeOne(Encoder out, Message message) {
    if (message instanceof Records records) {
      writeBatches(out.int8(RECORDS).int64(records.stream()), records.batches());
      out.int64(records.highWatermark()).int64(records.startOffset()).int64(records.forceOffset());
    } else if (message instanceof Progress progress) {
      out.int8(PROGRESS).int64(progress.stream()).int64(progress.handled());
      out.optional(progress.reach(), MessageWire::writeReach);
    } else if (message instanceof Follow follow) {
      writePartition(out.int8(FOLLOW).int64(follow.stream()), follow.partition());
      out.int32(follow.leaderEpoch());
      out.int32(follow.follower().nodeId()).int64(follow.follower().incarnation());
      out.int32(follow.lastEpoch()).int64(follow.endOffset()).flag(follow.wantsImage());
    } else if (message instanceof Invite invite) {
      writePartition(out.int8(INVITE), invite.partition());
    } else if (message instanceof Diverged diverged) {
      out.int8(DIVERGED).int64(diverged.stream());
      out.int32(diverged.epoch()).int64(diverged.endOffset());
    } else if (message instanceof Image image) {
      out.int8(IMAGE).int64(image.stream()).bytes(image.image().bytes());
    } else if (message instanceof ImagePart part) {
      writeBatches(out.int8(IMAGE_PART).int64(part.stream()), part.stretch().batches());
      out.int64(part.stretch().firstAppendMs());
    } else {
      out.int8(END).int64(((End) message).stream());
    }
  }

  private static Message readOne(Decoder in) {
    int tag = in.int8();
    return switch (tag) {
      case RECORDS -> new Records(in.int64(), readBatches(in), in.int64(), in.int64(), in.int64());
      case PROGRESS -> new Progress(in.int64(), in.int64(), in.optional(MessageWire::readReach));
      case FOLLOW ->
          new Follow(
              in.int64(),
              readPartition(in),
              in.int32(),
              new NodeSession(in.int32(), in.int64()),
              in.int32(),
              in.int64(),
              in.flag());
      case INVITE -> new Invite(readPartition(in));
      case DIVERGED -> new Diverged(in.int64(), in.int32(), in.int64());
      case IMAGE -> new Image(in.int64(), new LogImage(in.bytes()));
      case IMAGE_PART -> new ImagePart(in.int64(), new Trail.Stretch(readBatches(in), in.int64()));
      case END -> new End(in.int64());
      default -> throw new IllegalArgumentException("No replication message has the tag " + tag);
    };
  }

  private static void writeBatches(Encoder out, List<Stamped> batches) {
    out.list(batches, (to, stamped) -> to.batch(stamped.batch()).int64(stamped.appendMs()));
  }

  private static List<Stamped> readBatches(Decoder in) {
    return in.list(from -> new Stamped(from.batch(), from.int64()));
  }

  private static void writeReach(Encoder out, Reach reach) {
    out.int32(reach.partitionEpoch()).int64(reach.startOffset());
    out.int64(reach.appendedOffset()).int64(reach.durableOffset());
  }

  private static Reach readReach(Decoder in) {
    return new Reach(in.int32(), in.int64(), in.int64(), in.int64());
  }

  private static void writePartition(Encoder out, PartitionId partition) {
    out.uuid(partition.topicId()).text(partition.topic()).int32(partition.index());
  }

  private static PartitionId readPartition(Decoder in) {
    return new PartitionId(in.uuid(), in.text(), in.int32());
  }
}
