package dev.suvanto.actors.transaction;

import static dev.suvanto.actors.transaction.TransactionFields.home;
import static dev.suvanto.actors.transaction.TransactionFields.participants;
import static dev.suvanto.actors.transaction.TransactionFields.producer;
import static dev.suvanto.actors.transaction.TransactionFields.terms;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.routing.Fields;
import dev.suvanto.actors.transaction.TransactionEvent.Completed;
import dev.suvanto.actors.transaction.TransactionEvent.Ended;
import dev.suvanto.actors.transaction.TransactionEvent.Enlisted;
import dev.suvanto.actors.transaction.TransactionEvent.Forgotten;
import dev.suvanto.actors.transaction.TransactionEvent.Replaced;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The stored form of the transaction coordinator's events, version 1. Sizes are in bytes. Text is
 * UTF-8 after its length, and a list follows its count. A part in brackets follows a flag.
 *
 * <pre>
 * event         version 1, length 4, type 1, id, then by type:
 * 0 replaced    producer, former id 8, kind, time-out 8, node 4, incarnation 8, retired 1,
 *               participants, [committed 1], [producer, commit 1, participants, forced 1], time 8
 * 1 enlisted    participants, time 8
 * 2 ended       commit 1, participants, forced 1, time 8
 * 3 completed
 * 4 forgotten
 * producer      id 8, epoch 4
 * participants  list of (topic id 16, topic, index 4), list of groups
 * </pre>
 */
final class TransactionFormat {
  private static final int VERSION = 1;
  private static final int MAX_EVENT_BYTES = 128 << 20;

  private TransactionFormat() {}

  static void write(TransactionEvent event, DataOutput out) throws IOException {
    var body = new Encoder();
    if (event instanceof Replaced replaced) {
      write(body.int8(0), replaced.holder());
    } else if (event instanceof Enlisted more) {
      participants(body.int8(1).text(more.id()), more.added()).int64(more.atMs());
    } else if (event instanceof Ended end) {
      participants(body.int8(2).text(end.id()).flag(end.commit()), end.participants());
      body.flag(end.forced()).int64(end.atMs());
    } else if (event instanceof Completed completed) {
      body.int8(3).text(completed.id());
    } else if (event instanceof Forgotten forgotten) {
      body.int8(4).text(forgotten.id());
    }
    out.writeByte(VERSION);
    out.writeInt(body.sizeBytes());
    out.write(body.toBytes());
  }

  static TransactionEvent read(DataInput in) throws IOException {
    int version = in.readUnsignedByte();
    if (version != VERSION) {
      throw new IOException("an event has version " + version + ", not " + VERSION);
    }
    int length = in.readInt();
    if (length < 0 || length > MAX_EVENT_BYTES) {
      throw new IOException("an event claims " + length + " bytes");
    }
    byte[] body = new byte[length];
    in.readFully(body);
    try {
      return event(new Decoder(body));
    } catch (RuntimeException e) {
      throw new IOException("an event is malformed: " + e.getMessage(), e);
    }
  }

  private static TransactionEvent event(Decoder in) {
    int type = in.int8();
    return switch (type) {
      case 0 -> new Replaced(holder(in));
      case 1 -> new Enlisted(in.text(), participants(in), in.int64());
      case 2 -> new Ended(in.text(), in.flag(), participants(in), in.flag(), in.int64());
      case 3 -> new Completed(in.text());
      case 4 -> new Forgotten(in.text());
      default -> throw Fields.unknown("event", type);
    };
  }

  private static void write(Encoder out, Holder holder) {
    producer(out.text(holder.id()), holder.producer()).int64(holder.formerId());
    home(terms(out, holder.terms()), holder.home()).flag(holder.retired());
    participants(out, holder.enlisted())
        .optional(holder.committed(), Encoder::flag)
        .optional(holder.ending(), TransactionFormat::writeEnding)
        .int64(holder.changedMs());
  }

  private static Holder holder(Decoder in) {
    return new Holder(
        in.text(),
        producer(in),
        in.int64(),
        terms(in),
        home(in),
        in.flag(),
        participants(in),
        in.optional(Decoder::flag),
        in.optional(TransactionFormat::ending),
        in.int64());
  }

  private static void writeEnding(Encoder out, Ending ending) {
    producer(out, ending.producer()).flag(ending.commit());
    participants(out, ending.participants()).flag(ending.forced());
  }

  private static Ending ending(Decoder in) {
    return new Ending(producer(in), in.flag(), participants(in), in.flag());
  }
}
