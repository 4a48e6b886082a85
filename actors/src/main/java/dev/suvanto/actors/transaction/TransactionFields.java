package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.routing.Fields;
import java.util.LinkedHashSet;

/** The fields that messages and the journal have in common. {@link TransactionFormat} has them. */
final class TransactionFields {
  private TransactionFields() {}

  static Encoder producer(Encoder out, ProducerEpoch producer) {
    return out.int64(producer.producerId()).int32(producer.epoch());
  }

  static ProducerEpoch producer(Decoder in) {
    return new ProducerEpoch(in.int64(), (short) in.int32());
  }

  static Encoder participants(Encoder out, Participants participants) {
    return out.list(participants.partitions(), Fields::partition)
        .list(participants.groups(), Encoder::text);
  }

  static Participants participants(Decoder in) {
    return new Participants(
        new LinkedHashSet<>(in.list(Fields::partition)),
        new LinkedHashSet<>(in.list(Decoder::text)));
  }

  static Encoder terms(Encoder out, Terms terms) {
    return out.constant(terms.kind()).int64(terms.timeoutMs());
  }

  static Terms terms(Decoder in) {
    return new Terms(in.constant(Terms.Kind.class), in.int64());
  }

  static Encoder home(Encoder out, NodeSession home) {
    return out.int32(home.nodeId()).int64(home.incarnation());
  }

  static NodeSession home(Decoder in) {
    return new NodeSession(in.int32(), in.int64());
  }
}
