package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.Wire;

/**
 * What passes between two nodes' exchanges.
 *
 * @param call the asking node's number for the request
 * @param version of the sender's catalog
 */
record Letter<Q, A>(long call, long version, Body<Q, A> body) {
  sealed interface Body<Q, A> {}

  /** It is answered only if {@code wantsReply}. */
  record Question<Q, A>(PartitionId partition, Q question, boolean wantsReply)
      implements Body<Q, A> {}

  record Answer<Q, A>(A answer, boolean last) implements Body<Q, A> {}

  record Failure<Q, A>(Fault fault) implements Body<Q, A> {}

  record Withdrawal<Q, A>() implements Body<Q, A> {}

  static <Q, A> Wire<Letter<Q, A>> wire(Protocol<Q, A> protocol) {
    return Wire.of(
        (out, letter) -> write(out.int64(letter.call).int64(letter.version), letter.body, protocol),
        in -> new Letter<>(in.int64(), in.int64(), read(in, protocol)));
  }

  private static <Q, A> void write(Encoder out, Body<Q, A> body, Protocol<Q, A> protocol) {
    if (body instanceof Question<Q, A> question) {
      Fields.partition(out.int8(0), question.partition());
      protocol.questions().write(out, question.question());
      out.flag(question.wantsReply());
    } else if (body instanceof Answer<Q, A> answer) {
      protocol.answers().write(out.int8(1), answer.answer());
      out.flag(answer.last());
    } else if (body instanceof Failure<Q, A> failure) {
      out.int8(2).fault(failure.fault());
    } else {
      out.int8(3);
    }
  }

  private static <Q, A> Body<Q, A> read(Decoder in, Protocol<Q, A> protocol) {
    int type = in.int8();
    return switch (type) {
      case 0 -> new Question<>(Fields.partition(in), protocol.questions().read(in), in.flag());
      case 1 -> new Answer<>(protocol.answers().read(in), in.flag());
      case 2 -> new Failure<>(in.fault());
      case 3 -> new Withdrawal<>();
      default -> throw Fields.unknown("letter", type);
    };
  }
}
