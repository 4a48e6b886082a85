package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.NodeInfo.State;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import java.util.List;
import java.util.Optional;

/**
 * A whole state as bytes. The fields have fixed widths, so that restarts never make it larger.
 *
 * <pre>
 * state      int64 version | uuid cluster id | int64 topics created | int64 next producer id
 *            int32 last node id | list of node | list of topic
 *            list of (int64 hash, text description) | list of (text name, text document)
 * node       int32 id | uuid identity | int64 incarnation | address | text rack | flag stores
 *            int8 state (0 up, 1 unreachable, 2 stopping) | flag draining | int8 roles
 * roles      1 if it votes, plus 2 if the host and port of its Kafka listener follow
 * address    flag, (text host | int32 port)
 * topic      uuid id | text name | settings | list of partition | flag keys moved
 * partition  int32 leader | int32 leader epoch | int32 partition epoch | int8 minimum
 *            five ids (replicas, in sync, electable, uncertain, removing) | list of log
 * minimum    the minimum in sync, negated while the partition awaits a force
 * ids        list of int32
 * log        int32 node | int32 last epoch | list of int64
 * </pre>
 */
final class StateFormat {
  /** By their stored codes. */
  static final List<State> STATES = List.of(State.UP, State.UNREACHABLE, State.STOPPING);

  private static final int VOTES = 1;
  private static final int SERVES_KAFKA = 2;

  private StateFormat() {}

  /**
   * The most by which a snapshot can be larger than the entries that it replaces. Those spell out
   * everything but each topic's id and each partition's place.
   */
  static long expansionBytes(int partitions, int nodes) {
    return partitions * (48L + 2L * Integer.BYTES * Math.min(nodes, Setting.MAX_REPLICAS));
  }

  static void write(Encoder out, CatalogState state) {
    out.int64(state.version()).uuid(state.clusterId());
    out.int64(state.topicsCreated()).int64(state.nextProducerId());
    out.int32(state.lastNodeId()).int32(state.nodes().size());
    for (var node : state.nodes()) {
      out.int32(node.id()).uuid(node.identity()).int64(node.incarnation());
      out.optional(node.address(), Encoder::address).text(node.rack()).flag(node.stores());
      out.int8(STATES.indexOf(node.state())).flag(node.draining());
      out.int8((node.voter() ? VOTES : 0) | (node.kafkaAddress().isPresent() ? SERVES_KAFKA : 0));
      node.kafkaAddress().ifPresent(out::address);
    }
    out.int32(state.topics().size());
    for (var topic : state.topics()) {
      Proposal.writeSettings(out.uuid(topic.id()).text(topic.name()), topic.settings().overrides());
      out.int32(topic.partitions().size());
      for (var partition : topic.partitions()) {
        writePartition(out, partition);
      }
      out.flag(topic.keysMoved());
    }
    out.int32(state.shapes().size());
    for (var shape : state.shapes().entrySet()) {
      out.int64(shape.getKey()).text(shape.getValue());
    }
    Proposal.writeSettings(out, state.documents().all());
  }

  private static void writePartition(Encoder out, PartitionInfo partition) {
    out.int32(partition.leader()).int32(partition.leaderEpoch());
    out.int32(partition.partitionEpoch());
    out.int8(partition.awaitsForce() ? -partition.minInSync() : partition.minInSync());
    writeIds(out, partition.replicas());
    writeIds(out, partition.inSync());
    writeIds(out, partition.electable());
    writeIds(out, partition.uncertain());
    writeIds(out, partition.removing());
    out.list(partition.logs(), StateFormat::writeLog);
  }

  static void writeIds(Encoder out, List<Integer> ids) {
    out.list(ids, Encoder::int32);
  }

  static List<Integer> readIds(Decoder in) {
    return in.list(Decoder::int32);
  }

  static void writeLog(Encoder out, LogSummary log) {
    out.int32(log.node()).int32(log.lastEpoch()).list(log.epochEnds(), Encoder::int64);
  }

  static LogSummary readLog(Decoder in) {
    return new LogSummary(in.int32(), in.int32(), in.list(Decoder::int64));
  }

  static CatalogState read(Decoder in) {
    long version = in.int64();
    var state = CatalogState.EMPTY.foundedAs(in.uuid());
    long topicsCreated = in.int64();
    state = state.withNextProducerId(in.int64());
    int lastNodeId = in.int32();
    var revision = new Revision(state);
    in.list(StateFormat::readNode).forEach(revision::put);
    state = revision.done();
    for (int left = in.count(); left > 0; left--) {
      state =
          state.withTopic(
              new TopicInfo(
                  in.uuid(),
                  in.text(),
                  new TopicSettings(Proposal.readSettings(in)),
                  in.list(StateFormat::readPartition),
                  in.flag()));
    }
    for (int left = in.count(); left > 0; left--) {
      state = state.withShape(in.int64(), in.text());
    }
    var documents = Documents.NONE;
    for (var document : Proposal.readSettings(in).entrySet()) {
      documents = documents.with(document.getKey(), Optional.of(document.getValue()));
    }
    return state.withDocuments(documents).restoredAt(version, topicsCreated, lastNodeId);
  }

  private static PartitionInfo readPartition(Decoder in) {
    int leader = in.int32();
    int leaderEpoch = in.int32();
    int partitionEpoch = in.int32();
    byte minimum = (byte) in.int8();
    return new PartitionInfo(
        leader,
        leaderEpoch,
        partitionEpoch,
        Math.abs(minimum),
        readIds(in),
        readIds(in),
        readIds(in),
        readIds(in),
        readIds(in),
        in.list(StateFormat::readLog),
        minimum < 0);
  }

  private static NodeInfo readNode(Decoder in) {
    var node =
        new NodeInfo(
            in.int32(),
            in.uuid(),
            in.int64(),
            in.optional(Decoder::address),
            in.text(),
            in.flag(),
            STATES.get(in.int8()),
            in.flag(),
            false,
            Optional.empty());
    int roles = in.int8();
    return node.voting((roles & VOTES) != 0)
        .advertising((roles & SERVES_KAFKA) != 0 ? Optional.of(in.address()) : Optional.empty());
  }
}
