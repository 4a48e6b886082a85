package dev.suvanto.actors.catalog;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import java.util.List;

/**
 * A whole state as bytes. The fields have fixed widths, so that restarts never make it larger.
 *
 * <pre>
 * state      int64 version | uuid cluster id | int64 topics created | int64 next producer id
 *            list of node | list of topic | list of (int64 hash, text description)
 * node       int32 id | uuid identity | int64 incarnation
 * topic      uuid id | text name | settings | list of partition | flag keys moved
 * partition  int32 leader | int32 epoch | list of int32 (replicas) | list of int32 (in sync)
 * </pre>
 */
final class StateFormat {
  private StateFormat() {}

  /**
   * The most by which a snapshot can be larger than the entries that it replaces. Those spell out
   * everything but each topic's id and each partition's place.
   */
  static long expansionBytes(int partitions, int nodes) {
    return partitions * (24L + 2L * Integer.BYTES * nodes);
  }

  static void write(Encoder out, CatalogState state) {
    out.int64(state.version()).uuid(state.clusterId());
    out.int64(state.topicsCreated()).int64(state.nextProducerId());
    out.int32(state.nodes().size());
    for (var node : state.nodes()) {
      out.int32(node.id()).uuid(node.identity()).int64(node.incarnation());
    }
    out.int32(state.topics().size());
    for (var topic : state.topics()) {
      Proposal.writeSettings(out.uuid(topic.id()).text(topic.name()), topic.settings().overrides());
      out.int32(topic.partitions().size());
      for (var partition : topic.partitions()) {
        out.int32(partition.leader()).int32(partition.leaderEpoch());
        writeIds(out, partition.replicas());
        writeIds(out, partition.inSync());
      }
      out.flag(topic.keysMoved());
    }
    out.int32(state.shapes().size());
    for (var shape : state.shapes().entrySet()) {
      out.int64(shape.getKey()).text(shape.getValue());
    }
  }

  private static void writeIds(Encoder out, List<Integer> ids) {
    out.int32(ids.size());
    for (int id : ids) {
      out.int32(id);
    }
  }

  static CatalogState read(Decoder in) {
    long version = in.int64();
    var state = CatalogState.EMPTY.foundedAs(in.uuid());
    long topicsCreated = in.int64();
    state = state.withNextProducerId(in.int64());
    for (int left = in.count(); left > 0; left--) {
      state = state.withNode(new NodeInfo(in.int32(), in.uuid(), in.int64()), List.of());
    }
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
    return state.restoredAt(version, topicsCreated);
  }

  private static PartitionInfo readPartition(Decoder in) {
    return new PartitionInfo(
        in.int32(), in.int32(), in.list(Decoder::int32), in.list(Decoder::int32));
  }
}
