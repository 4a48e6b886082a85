package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Change.AddPartitions;
import dev.suvanto.actors.catalog.Change.AlterTopic;
import dev.suvanto.actors.catalog.Change.CreateTopic;
import dev.suvanto.actors.catalog.Change.DeleteTopic;
import dev.suvanto.actors.catalog.Change.IfPresent;
import dev.suvanto.actors.catalog.Change.RaiseEpoch;
import dev.suvanto.actors.catalog.Change.Register;
import dev.suvanto.actors.catalog.Change.RegisterShape;
import dev.suvanto.actors.catalog.Change.TakeProducerIds;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/**
 * One entry of the Raft log: the changes that one node had waiting.
 *
 * <pre>
 * proposal  uuid proposer | int64 run | int64 sequence | list of (int8 tag, change)
 * 1 register           uuid identity | uuid cluster id
 * 2 take producer ids  int32 count
 * 3 create topic       text name | int32 partitions | settings | int8 if present | int64 random
 * 4 alter topic        text name | settings to set | list of text to reset
 * 5 add partitions     text name | int32 total | flag force
 * 6 delete topic       text name
 * 7 raise epoch        uuid topic | int32 index | int32 from epoch
 * 8 register shape     int64 hash | text description
 * settings             list of (text name, text value)
 * </pre>
 */
record Proposal(Id id, List<Change> changes) {
  /** A node makes one proposal at a time, so its ids rise and a repeat can be recognised. */
  record Id(UUID proposer, long run, long sequence) {
    Id next() {
      return new Id(proposer, run, sequence + 1);
    }

    boolean follows(Id earlier) {
      return run != earlier.run ? run > earlier.run : sequence > earlier.sequence;
    }

    void write(Encoder out) {
      out.uuid(proposer).int64(run).int64(sequence);
    }

    static Id read(Decoder in) {
      return new Id(in.uuid(), in.int64(), in.int64());
    }
  }

  byte[] encode() {
    var out = new Encoder();
    id.write(out);
    out.int32(changes.size());
    for (var change : changes) {
      write(out, change);
    }
    return out.toBytes();
  }

  static Proposal decode(byte[] entry) {
    var in = new Decoder(entry);
    return new Proposal(Id.read(in), in.list(Proposal::read));
  }

  static int sizeBytes(Change change) {
    var out = new Encoder();
    write(out, change);
    return out.sizeBytes();
  }

  private static void write(Encoder out, Change change) {
    if (change instanceof Register register) {
      out.int8(1).uuid(register.identity()).uuid(register.clusterIdIfFirst());
    } else if (change instanceof TakeProducerIds take) {
      out.int8(2).int32(take.count());
    } else if (change instanceof CreateTopic create) {
      out.int8(3).text(create.name()).int32(create.partitions());
      writeSettings(out, create.settings().overrides());
      out.int8(create.ifPresent().code).int64(create.random());
    } else if (change instanceof AlterTopic alter) {
      writeSettings(out.int8(4).text(alter.name()), alter.set());
      out.int32(alter.reset().size());
      alter.reset().forEach(out::text);
    } else if (change instanceof AddPartitions add) {
      out.int8(5).text(add.name()).int32(add.total()).flag(add.force());
    } else if (change instanceof DeleteTopic delete) {
      out.int8(6).text(delete.name());
    } else if (change instanceof RaiseEpoch raise) {
      out.int8(7).uuid(raise.topicId()).int32(raise.index()).int32(raise.fromEpoch());
    } else {
      var shape = (RegisterShape) change;
      out.int8(8).int64(shape.hash()).text(shape.description());
    }
  }

  private static Change read(Decoder in) {
    int tag = in.int8();
    return switch (tag) {
      case 1 -> new Register(in.uuid(), in.uuid());
      case 2 -> new TakeProducerIds(in.int32());
      case 3 ->
          new CreateTopic(
              in.text(),
              in.int32(),
              new TopicSettings(readSettings(in)),
              IfPresent.ofCode(in.int8()),
              in.int64());
      case 4 -> new AlterTopic(in.text(), readSettings(in), new TreeSet<>(in.list(Decoder::text)));
      case 5 -> new AddPartitions(in.text(), in.int32(), in.flag());
      case 6 -> new DeleteTopic(in.text());
      case 7 -> new RaiseEpoch(in.uuid(), in.int32(), in.int32());
      case 8 -> new RegisterShape(in.int64(), in.text());
      default -> throw new IllegalArgumentException("No change of the catalog has tag " + tag);
    };
  }

  static void writeSettings(Encoder out, Map<String, String> settings) {
    out.int32(settings.size());
    for (var setting : settings.entrySet()) {
      out.text(setting.getKey()).text(setting.getValue());
    }
  }

  static Map<String, String> readSettings(Decoder in) {
    var settings = new TreeMap<String, String>();
    for (int left = in.count(); left > 0; left--) {
      settings.put(in.text(), in.text());
    }
    return settings;
  }
}
