package dev.suvanto.actors.catalog;

/**
 * How many partitions one node has a part in.
 *
 * @param leaving those of its replicas that are being moved away
 * @param preferred those whose preferred leader it is
 */
public record NodeLoad(int replicas, int leaving, int leaders, int preferred) {
  static final NodeLoad NONE = new NodeLoad(0, 0, 0, 0);

  int staying() {
    return replicas - leaving;
  }

  /** With one partition counted in, if {@code sign} is 1, or out, if it is -1. */
  NodeLoad counting(int node, PartitionInfo partition, int sign) {
    return new NodeLoad(
        replicas + sign,
        leaving + (partition.removing().contains(node) ? sign : 0),
        leaders + (partition.leader() == node ? sign : 0),
        preferred + (partition.preferred() == node ? sign : 0));
  }
}
