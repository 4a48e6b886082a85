package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Change.AddPartitions;
import dev.suvanto.actors.catalog.Change.AlterTopic;
import dev.suvanto.actors.catalog.Change.CreateTopic;
import dev.suvanto.actors.catalog.Change.DeleteTopic;
import dev.suvanto.actors.catalog.Change.IfPresent;
import dev.suvanto.actors.catalog.Change.RegisterShape;
import dev.suvanto.actors.catalog.Change.TakeProducerIds;
import dev.suvanto.actors.catalog.NodeChange.Advertise;
import dev.suvanto.actors.catalog.NodeChange.Drain;
import dev.suvanto.actors.catalog.NodeChange.Mark;
import dev.suvanto.actors.catalog.NodeChange.NoteVoters;
import dev.suvanto.actors.catalog.NodeChange.Register;
import dev.suvanto.actors.catalog.NodeChange.Remove;
import dev.suvanto.actors.catalog.ReplicaChange.AlterInSync;
import dev.suvanto.actors.catalog.ReplicaChange.Move;
import dev.suvanto.actors.catalog.ReplicaChange.RaiseEpoch;
import dev.suvanto.actors.catalog.ReplicaChange.Reassign;
import dev.suvanto.actors.catalog.ReplicaChange.ReportLog;
import dev.suvanto.actors.catalog.ReplicaChange.ReportLost;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/**
 * One entry of the Raft log: the changes that one node had waiting.
 *
 * <pre>
 * proposal  uuid proposer | int64 run | int64 sequence | list of (int8 tag, change)
 * 1 register           uuid identity | uuid cluster id | int32 last id | int64 clean incarnation
 *                      address | text rack | flag stores
 * 2 take producer ids  int32 count
 * 3 create topic       text name | int32 partitions | settings | int8 if present | int64 random
 * 4 alter topic        text name | settings to set | list of text to reset
 * 5 add partitions     text name | int32 total | flag force
 * 6 delete topic       text name
 * 7 raise epoch        int32 node | uuid topic | int32 index | int32 from epoch
 * 8 register shape     int64 hash | text description
 * 9 mark node          session | int8 state
 * 10 drain             int32 node | flag draining
 * 11 remove node       int32 node | flag accept loss
 * 12 note voters       list of uuid
 * 13 alter in sync     session | list of (uuid topic | int32 index | int32 leader epoch
 *                                         int32 partition epoch | list of session)
 *                      an empty list of sessions confirms a force
 * 14 report lost       int32 node | uuid topic | int32 index
 * 15 report log        session | uuid topic | int32 index | int32 leader epoch | log
 * 16 reassign          list of (uuid topic | int32 index | int32 partition epoch | ids)
 * 17 advertise         session | address
 * 18 put documents     list of (text name | flag, text)
 * session              int32 node | int64 incarnation
 * settings             list of (text name, text value)
 * </pre>
 */
record Proposal(Id id, List<Change> changes) {
  private static final int MAX_CHANGES = 256;

  /** Passed by one change at most, so that deletions fit in half of the least reserve. */
  private static final int MAX_BYTES = 12 << 10;

  /** Whether a proposal of this size may take one more change. */
  static boolean hasRoom(int changes, int bytes) {
    return changes < MAX_CHANGES && bytes < MAX_BYTES;
  }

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
      out.int32(register.lastId()).int64(register.cleanIncarnation());
      out.optional(register.address(), Encoder::address)
          .text(register.rack())
          .flag(register.stores());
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
      out.int8(7)
          .int32(raise.node())
          .uuid(raise.topicId())
          .int32(raise.index())
          .int32(raise.fromEpoch());
    } else if (change instanceof Mark mark) {
      writeSession(out.int8(9), mark.session()).int8(StateFormat.STATES.indexOf(mark.to()));
    } else if (change instanceof Advertise advertise) {
      writeSession(out.int8(17), advertise.session())
          .optional(advertise.address(), Encoder::address);
    } else if (change instanceof Drain drain) {
      out.int8(10).int32(drain.node()).flag(drain.draining());
    } else if (change instanceof Remove remove) {
      out.int8(11).int32(remove.node()).flag(remove.acceptLoss());
    } else if (change instanceof NoteVoters note) {
      out.int8(12).list(note.voters(), Encoder::uuid);
    } else if (change instanceof AlterInSync alter) {
      writeSession(out.int8(13), alter.by()).list(alter.changes(), Proposal::writeInSync);
    } else if (change instanceof ReportLost lost) {
      out.int8(14).int32(lost.node()).uuid(lost.topicId()).int32(lost.index());
    } else if (change instanceof ReportLog report) {
      writeSession(out.int8(15), report.by()).uuid(report.topicId()).int32(report.index());
      StateFormat.writeLog(out.int32(report.leaderEpoch()), report.log());
    } else if (change instanceof Documents.Put put) {
      out.int8(18)
          .list(
              List.copyOf(put.texts().entrySet()),
              (to, text) -> to.text(text.getKey()).optional(text.getValue(), Encoder::text));
    } else if (change instanceof Reassign reassign) {
      out.int8(16).list(reassign.moves(), Proposal::writeMove);
    } else {
      var shape = (RegisterShape) change;
      out.int8(8).int64(shape.hash()).text(shape.description());
    }
  }

  private static Change read(Decoder in) {
    int tag = in.int8();
    return switch (tag) {
      case 1 ->
          new Register(
              in.uuid(),
              in.uuid(),
              in.int32(),
              in.int64(),
              in.optional(Decoder::address),
              in.text(),
              in.flag());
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
      case 7 -> new RaiseEpoch(in.int32(), in.uuid(), in.int32(), in.int32());
      case 8 -> new RegisterShape(in.int64(), in.text());
      case 9 -> new Mark(readSession(in), StateFormat.STATES.get(in.int8()));
      case 10 -> new Drain(in.int32(), in.flag());
      case 11 -> new Remove(in.int32(), in.flag());
      case 12 -> new NoteVoters(in.list(Decoder::uuid));
      case 13 -> new AlterInSync(readSession(in), in.list(Proposal::readInSync));
      case 14 -> new ReportLost(in.int32(), in.uuid(), in.int32());
      case 15 ->
          new ReportLog(
              readSession(in), in.uuid(), in.int32(), in.int32(), StateFormat.readLog(in));
      case 16 -> new Reassign(in.list(Proposal::readMove));
      case 17 -> new Advertise(readSession(in), in.optional(Decoder::address));
      case 18 -> new Documents.Put(readTexts(in));
      default -> throw new IllegalArgumentException("No change of the catalog has tag " + tag);
    };
  }

  private static Map<String, Optional<String>> readTexts(Decoder in) {
    var texts = new TreeMap<String, Optional<String>>();
    for (int left = in.count(); left > 0; left--) {
      texts.put(in.text(), in.optional(Decoder::text));
    }
    return texts;
  }

  private static Encoder writeSession(Encoder out, NodeSession session) {
    return out.int32(session.nodeId()).int64(session.incarnation());
  }

  private static NodeSession readSession(Decoder in) {
    return new NodeSession(in.int32(), in.int64());
  }

  private static void writeInSync(Encoder out, InSyncChange change) {
    out.uuid(change.topicId()).int32(change.index());
    out.int32(change.leaderEpoch()).int32(change.partitionEpoch());
    out.list(change.inSync(), Proposal::writeSession);
  }

  private static InSyncChange readInSync(Decoder in) {
    return new InSyncChange(
        in.uuid(), in.int32(), in.int32(), in.int32(), in.list(Proposal::readSession));
  }

  private static void writeMove(Encoder out, Move move) {
    out.uuid(move.topicId()).int32(move.index()).int32(move.partitionEpoch());
    StateFormat.writeIds(out, move.target());
  }

  private static Move readMove(Decoder in) {
    return new Move(in.uuid(), in.int32(), in.int32(), StateFormat.readIds(in));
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
