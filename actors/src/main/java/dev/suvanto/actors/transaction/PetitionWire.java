package dev.suvanto.actors.transaction;

import static dev.suvanto.actors.transaction.TransactionFields.home;
import static dev.suvanto.actors.transaction.TransactionFields.participants;
import static dev.suvanto.actors.transaction.TransactionFields.producer;
import static dev.suvanto.actors.transaction.TransactionFields.terms;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.routing.Fields;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.OptionalLong;

/** How a petition travels between nodes. */
final class PetitionWire implements Wire<Petition> {
  @Override
  public void write(Encoder out, Petition petition) {
    if (petition instanceof Petition.Register register) {
      home(terms(out.int8(0).text(register.id()), register.terms()), register.home());
      out.flag(register.previousId().isPresent());
      register.previousId().ifPresent(out::int64);
      out.int64(register.freshId());
    } else if (petition instanceof Petition.Enlist enlist) {
      producer(out.int8(1).text(enlist.id()), enlist.producer());
      participants(out, enlist.participants());
    } else if (petition instanceof Petition.End end) {
      producer(out.int8(2).text(end.id()), end.producer()).flag(end.commit());
      out.optional(end.work(), PetitionWire::writeWork);
    } else if (petition instanceof Petition.Release release) {
      producer(out.int8(3).text(release.id()), release.producer());
    } else if (petition instanceof Petition.Abort abort) {
      out.int8(4).text(abort.id());
    } else if (petition instanceof Petition.Admit admit) {
      Fields.partition(producer(out.int8(5), admit.producer()), admit.partition());
    } else if (petition instanceof Petition.Inquire inquire) {
      Fields.partition(producer(out.int8(6), inquire.producer()), inquire.partition());
    } else if (petition instanceof Petition.Await await) {
      producer(out.int8(7), await.producer()).text(await.group());
    } else {
      out.int8(8);
    }
  }

  @Override
  public Petition read(Decoder in) {
    int type = in.int8();
    return switch (type) {
      case 0 ->
          new Petition.Register(
              in.text(),
              terms(in),
              home(in),
              in.flag() ? OptionalLong.of(in.int64()) : OptionalLong.empty(),
              in.int64());
      case 1 -> new Petition.Enlist(in.text(), producer(in), participants(in));
      case 2 -> new Petition.End(in.text(), producer(in), in.flag(), in.optional(this::work));
      case 3 -> new Petition.Release(in.text(), producer(in));
      case 4 -> new Petition.Abort(in.text());
      case 5 -> new Petition.Admit(producer(in), Fields.partition(in));
      case 6 -> new Petition.Inquire(producer(in), Fields.partition(in));
      case 7 -> new Petition.Await(producer(in), in.text());
      case 8 -> new Petition.ListOpen();
      default -> throw Fields.unknown("petition", type);
    };
  }

  private static void writeWork(Encoder out, Work work) {
    participants(out, work.participants());
    for (var partition : work.participants().partitions()) {
      out.optional(Optional.ofNullable(work.written().get(partition)), Fields::position);
    }
  }

  private Work work(Decoder in) {
    var participants = participants(in);
    var written = new LinkedHashMap<PartitionId, LogPosition>();
    for (var partition : participants.partitions()) {
      in.optional(Fields::position).ifPresent(position -> written.put(partition, position));
    }
    return new Work(participants, written);
  }
}
