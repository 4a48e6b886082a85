package dev.suvanto.actors.transaction;

import static dev.suvanto.actors.transaction.TransactionFields.participants;
import static dev.suvanto.actors.transaction.TransactionFields.producer;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.routing.Fields;

/** How a desk's answer travels between nodes. */
final class WordWire implements Wire<Word> {
  @Override
  public void write(Encoder out, Word word) {
    if (word instanceof Word.Registered registered) {
      producer(out.int8(0), registered.producer());
    } else if (word instanceof Word.Over over) {
      out.int8(1).flag(over.commit()).int32(over.coordinatorEpoch());
    } else if (word instanceof Word.Listed listed) {
      out.int8(2).list(listed.transactions(), WordWire::writeStatus);
    } else {
      out.int8(word instanceof Word.Pending ? 3 : 4);
    }
  }

  @Override
  public Word read(Decoder in) {
    int type = in.int8();
    return switch (type) {
      case 0 -> new Word.Registered(producer(in));
      case 1 -> new Word.Over(in.flag(), in.int32());
      case 2 -> new Word.Listed(in.list(WordWire::status));
      case 3 -> Word.PENDING;
      case 4 -> Word.DONE;
      default -> throw Fields.unknown("word", type);
    };
  }

  private static void writeStatus(Encoder out, TransactionStatus status) {
    producer(out.text(status.id()), status.producer()).constant(status.state());
    participants(out.int64(status.startedMs()).int64(status.timeoutMs()), status.participants());
  }

  private static TransactionStatus status(Decoder in) {
    return new TransactionStatus(
        in.text(),
        producer(in),
        in.constant(TransactionStatus.State.class),
        in.int64(),
        in.int64(),
        participants(in));
  }
}
