package dev.suvanto.actors.group.classic;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.routing.Fields;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.pekko.util.ByteString;

/**
 * Calls and answers as they pass between nodes, and events as they are stored. A string or bytes is
 * its length in 32 bits and then its content; {@code x*} is a 32-bit count and then that many.
 *
 * <pre>
 * event = kind:u8  body
 *
 * 0 Enrolled   identity  clientId:string  host:string  sessionTimeoutMs:i32  rebalanceTimeoutMs:i32
 *              protocolType:string  (protocol:string  metadata:bytes)*
 * 1 Withdrawn  memberId:string
 * 2 Unsettled
 * 3 Formed     generation:i32  protocolType:string  protocol:string  leader:string
 * 4 Assigned   (memberId:string  assignment:bytes)*
 *
 * identity = memberId:string  (0:u8 | 1:u8  instanceId:string)
 * </pre>
 */
public final class ClassicWire {
  private ClassicWire() {}

  public static void event(Encoder out, ClassicEvent event) {
    if (event instanceof ClassicEvent.Enrolled enrolled) {
      member(out.int8(0), enrolled.member());
    } else if (event instanceof ClassicEvent.Withdrawn withdrawn) {
      out.int8(1).text(withdrawn.memberId());
    } else if (event instanceof ClassicEvent.Formed formed) {
      out.int8(3)
          .int32(formed.generation())
          .text(formed.protocolType())
          .text(formed.protocol())
          .text(formed.leader());
    } else if (event instanceof ClassicEvent.Assigned assigned) {
      assignments(out.int8(4), assigned.assignments());
    } else {
      out.int8(2);
    }
  }

  public static ClassicEvent event(Decoder in) {
    int kind = in.int8();
    return switch (kind) {
      case 0 -> new ClassicEvent.Enrolled(member(in));
      case 1 -> new ClassicEvent.Withdrawn(in.text());
      case 2 -> new ClassicEvent.Unsettled();
      case 3 -> new ClassicEvent.Formed(in.int32(), in.text(), in.text(), in.text());
      case 4 -> new ClassicEvent.Assigned(assignments(in));
      default -> throw Fields.unknown("event of a classic group", kind);
    };
  }

  public static void call(Encoder out, ClassicCall call) {
    if (call instanceof ClassicCall.Join join) {
      member(out.int8(0), join.member());
      out.flag(join.asksForId()).flag(join.canSkipAssignment());
    } else if (call instanceof ClassicCall.Sync sync) {
      identity(out.int8(1), sync.identity());
      out.int32(sync.generation())
          .optional(sync.protocolType(), Encoder::text)
          .optional(sync.protocol(), Encoder::text);
      assignments(out, sync.assignments());
    } else if (call instanceof ClassicCall.Heartbeat beat) {
      identity(out.int8(2), beat.identity());
      out.int32(beat.generation());
    } else if (call instanceof ClassicCall.Leave leave) {
      out.int8(3).list(leave.members(), ClassicWire::identity);
    } else {
      out.int8(4);
    }
  }

  public static ClassicCall call(Decoder in) {
    int kind = in.int8();
    return switch (kind) {
      case 0 -> new ClassicCall.Join(member(in), in.flag(), in.flag());
      case 1 ->
          new ClassicCall.Sync(
              identity(in),
              in.int32(),
              in.optional(Decoder::text),
              in.optional(Decoder::text),
              assignments(in));
      case 2 -> new ClassicCall.Heartbeat(identity(in), in.int32());
      case 3 -> new ClassicCall.Leave(in.list(ClassicWire::identity));
      case 4 -> new ClassicCall.Describe();
      default -> throw Fields.unknown("call to a classic group", kind);
    };
  }

  public static void answer(Encoder out, ClassicAnswer answer) {
    if (answer instanceof ClassicAnswer.Verdict verdict) {
      out.int8(0).constant(verdict.error());
    } else if (answer instanceof ClassicAnswer.Named named) {
      out.int8(1).text(named.memberId());
    } else if (answer instanceof ClassicAnswer.Joined joined) {
      out.int8(2).int32(joined.generation()).text(joined.protocolType()).text(joined.protocol());
      out.text(joined.leader()).text(joined.memberId()).flag(joined.skipAssignment());
      out.list(joined.members(), ClassicWire::seat);
    } else if (answer instanceof ClassicAnswer.Synced synced) {
      bytes(out.int8(3).text(synced.protocolType()).text(synced.protocol()), synced.assignment());
    } else if (answer instanceof ClassicAnswer.Left left) {
      out.int8(4).list(left.errors(), Encoder::constant);
    } else {
      var described = (ClassicAnswer.Described) answer;
      out.int8(5)
          .constant(described.phase())
          .text(described.protocolType())
          .text(described.protocol());
      out.list(described.members(), ClassicWire::seat);
    }
  }

  public static ClassicAnswer answer(Decoder in) {
    int kind = in.int8();
    return switch (kind) {
      case 0 -> new ClassicAnswer.Verdict(in.constant(ClassicError.class));
      case 1 -> new ClassicAnswer.Named(in.text());
      case 2 ->
          new ClassicAnswer.Joined(
              in.int32(),
              in.text(),
              in.text(),
              in.text(),
              in.text(),
              in.flag(),
              in.list(ClassicWire::seat));
      case 3 -> new ClassicAnswer.Synced(in.text(), in.text(), bytes(in));
      case 4 -> new ClassicAnswer.Left(in.list(from -> from.constant(ClassicError.class)));
      case 5 ->
          new ClassicAnswer.Described(
              in.constant(Phase.class), in.text(), in.text(), in.list(ClassicWire::seat));
      default -> throw Fields.unknown("answer of a classic group", kind);
    };
  }

  public static void identity(Encoder out, Identity identity) {
    out.text(identity.memberId()).optional(identity.instanceId(), Encoder::text);
  }

  public static Identity identity(Decoder in) {
    return new Identity(in.text(), in.optional(Decoder::text));
  }

  private static void member(Encoder out, ClassicMember member) {
    identity(out, member.identity());
    out.text(member.clientId())
        .text(member.host())
        .int32(member.sessionTimeoutMs())
        .int32(member.rebalanceTimeoutMs());
    out.text(member.protocolType())
        .list(member.offers(), (to, offer) -> bytes(to.text(offer.protocol()), offer.metadata()));
  }

  private static ClassicMember member(Decoder in) {
    return new ClassicMember(
        identity(in),
        in.text(),
        in.text(),
        in.int32(),
        in.int32(),
        in.text(),
        in.list(from -> new ClassicMember.Offer(from.text(), bytes(from))));
  }

  private static void seat(Encoder out, ClassicAnswer.Seat seat) {
    identity(out, seat.identity());
    bytes(out.text(seat.clientId()).text(seat.host()), seat.metadata());
    bytes(out, seat.assignment());
  }

  private static ClassicAnswer.Seat seat(Decoder in) {
    return new ClassicAnswer.Seat(identity(in), in.text(), in.text(), bytes(in), bytes(in));
  }

  private static void assignments(Encoder out, Map<String, ByteString> assignments) {
    out.int32(assignments.size());
    assignments.forEach((member, assignment) -> bytes(out.text(member), assignment));
  }

  private static Map<String, ByteString> assignments(Decoder in) {
    var assignments = new LinkedHashMap<String, ByteString>();
    for (int left = in.count(); left > 0; left--) {
      assignments.put(in.text(), bytes(in));
    }
    return assignments;
  }

  private static void bytes(Encoder out, ByteString bytes) {
    out.bytes(bytes.toArrayUnsafe());
  }

  private static ByteString bytes(Decoder in) {
    return ByteString.fromArrayUnsafe(in.bytes());
  }
}
