package dev.suvanto.actors.entity;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.routing.Fields;
import dev.suvanto.persistence.journal.Event;
import dev.suvanto.persistence.journal.StoredEvent;

/** How questions and answers travel between nodes. */
final class EntityWire {
  static final Wire<Question> QUESTIONS = Wire.of(EntityWire::write, EntityWire::question);
  static final Wire<Answer> ANSWERS = Wire.of(EntityWire::write, EntityWire::answer);

  private EntityWire() {}

  private static void write(Encoder out, Question question) {
    if (question instanceof Question.Append append) {
      out.int8(0).text(append.key()).int64(append.after());
      out.list(append.events(), EntityWire::write).flag(append.repeated());
    } else if (question instanceof Question.DeleteTo delete) {
      out.int8(1).text(delete.key()).int64(delete.sequenceNr());
    } else if (question instanceof Question.Recall recall) {
      out.int8(2).text(recall.key()).int64(recall.from()).int64(recall.to());
      out.int64(recall.startOffset()).flag(recall.waits());
    } else if (question instanceof Question.Scan scan) {
      write(out.int8(3).int64(scan.fromOffset()), scan.selection());
      out.flag(scan.waits());
    } else if (question instanceof Question.ListKeys list) {
      out.int8(4).optional(list.after(), Encoder::text).int32(list.limit());
    } else if (question instanceof Question.Save save) {
      out.int8(5).text(save.key()).int64(save.sequenceNr()).int64(save.timestampMs());
      out.bytes(save.value());
    } else if (question instanceof Question.Load load) {
      write(out.int8(6).text(load.key()), load.criteria());
    } else {
      var forget = (Question.Forget) question;
      write(out.int8(7).text(forget.key()), forget.criteria());
    }
  }

  private static Question question(Decoder in) {
    int type = in.int8();
    return switch (type) {
      case 0 -> new Question.Append(in.text(), in.int64(), in.list(EntityWire::event), in.flag());
      case 1 -> new Question.DeleteTo(in.text(), in.int64());
      case 2 -> new Question.Recall(in.text(), in.int64(), in.int64(), in.int64(), in.flag());
      case 3 -> new Question.Scan(in.int64(), selection(in), in.flag());
      case 4 -> new Question.ListKeys(in.optional(Decoder::text), in.int32());
      case 5 -> new Question.Save(in.text(), in.int64(), in.int64(), in.bytes());
      case 6 -> new Question.Load(in.text(), criteria(in));
      case 7 -> new Question.Forget(in.text(), criteria(in));
      default -> throw Fields.unknown("question", type);
    };
  }

  private static void write(Encoder out, Answer answer) {
    if (answer instanceof Answer.Page page) {
      out.int8(1).int64(page.highest()).list(page.events(), EntityWire::write);
      out.int64(page.earlierOffset());
    } else if (answer instanceof Answer.Stretch stretch) {
      out.int8(2).list(stretch.events(), EntityWire::write);
      out.int64(stretch.nextOffset()).int64(stretch.endOffset());
    } else if (answer instanceof Answer.Keys keys) {
      out.int8(3).list(keys.keys(), Encoder::text);
    } else if (answer instanceof Answer.Snapshot snapshot) {
      out.int8(4).int64(snapshot.sequenceNr()).int64(snapshot.timestampMs());
      out.bytes(snapshot.value());
    } else {
      out.int8(0);
    }
  }

  private static Answer answer(Decoder in) {
    int type = in.int8();
    return switch (type) {
      case 0 -> Answer.DONE;
      case 1 -> new Answer.Page(in.int64(), in.list(EntityWire::stored), in.int64());
      case 2 -> new Answer.Stretch(in.list(EntityWire::stored), in.int64(), in.int64());
      case 3 -> new Answer.Keys(in.list(Decoder::text));
      case 4 -> new Answer.Snapshot(in.int64(), in.int64(), in.bytes());
      default -> throw Fields.unknown("answer", type);
    };
  }

  private static void write(Encoder out, Event event) {
    out.int64(event.sequenceNr()).text(event.writer()).list(event.tags(), Encoder::text);
    out.bytes(event.details()).bytes(event.value());
  }

  private static Event event(Decoder in) {
    return new Event(in.int64(), in.text(), in.list(Decoder::text), in.bytes(), in.bytes());
  }

  private static void write(Encoder out, StoredEvent stored) {
    out.text(stored.key()).int64(stored.offset()).int64(stored.previousOffset());
    write(out.int64(stored.timestampMs()), stored.event());
  }

  private static StoredEvent stored(Decoder in) {
    return new StoredEvent(in.text(), in.int64(), in.int64(), in.int64(), event(in));
  }

  private static void write(Encoder out, Question.Selection selection) {
    if (selection instanceof Question.Slices slices) {
      out.flag(true).text(slices.prefix()).int32(slices.min()).int32(slices.max());
    } else {
      out.flag(false).text(((Question.Tag) selection).tag());
    }
  }

  private static Question.Selection selection(Decoder in) {
    return in.flag()
        ? new Question.Slices(in.text(), in.int32(), in.int32())
        : new Question.Tag(in.text());
  }

  private static void write(Encoder out, Question.Criteria criteria) {
    out.int64(criteria.minSequenceNr()).int64(criteria.maxSequenceNr());
    out.int64(criteria.minTimeMs()).int64(criteria.maxTimeMs());
  }

  private static Question.Criteria criteria(Decoder in) {
    return new Question.Criteria(in.int64(), in.int64(), in.int64(), in.int64());
  }
}
