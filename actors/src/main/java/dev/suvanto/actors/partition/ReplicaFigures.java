package dev.suvanto.actors.partition;

/**
 * One of this node's replicas at one moment.
 *
 * @param unsettledOffsets acknowledged, but behind an open transaction; 0 unless it leads
 */
public record ReplicaFigures(long sizeBytes, long snapshotBytes, long unsettledOffsets) {
  static ReplicaFigures of(Roles roles) {
    var replica = roles.replica();
    return new ReplicaFigures(
        replica.log().sizeBytes(),
        replica.log().snapshot().sizeBytes(),
        roles.leader() == null ? 0 : replica.highWatermark() - replica.stableOffset());
  }
}
