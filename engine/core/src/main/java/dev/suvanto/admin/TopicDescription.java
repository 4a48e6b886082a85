package dev.suvanto.admin;

import java.util.List;
import java.util.Optional;

/** A topic and its partitions, in order of index, at about one moment. */
public record TopicDescription(TopicSummary topic, List<Partition> partitions) {
  public TopicDescription {
    partitions = List.copyOf(partitions);
  }

  /**
   * One partition. Nodes are given by id.
   *
   * @param log absent exactly when there is an {@code error}
   * @param error why the partition cannot answer, such as the file and offset of damage
   */
  public record Partition(
      int index,
      int leader,
      int leaderEpoch,
      List<Integer> replicas,
      List<Integer> inSync,
      Optional<Log> log,
      Optional<String> error) {

    public Partition {
      replicas = List.copyOf(replicas);
      inSync = List.copyOf(inSync);
    }
  }

  /**
   * The extent of a partition's records.
   *
   * @param startOffset retention has deleted everything before this
   * @param stableOffset committed readers get no further, because a transaction is open here
   * @param endOffset everything before this is acknowledged
   * @param snapshotEndOffset everything before this has been compacted
   * @param coldBytes how much of the size lies in the leader's cold directory
   * @param coldMissing whether those bytes are out of reach, so that their readers wait or fail
   */
  public record Log(
      long startOffset,
      long stableOffset,
      long endOffset,
      long sizeBytes,
      long snapshotEndOffset,
      long coldBytes,
      boolean coldMissing) {}

  /** The size of all the partitions that answered. */
  public long sizeBytes() {
    return partitions.stream().flatMap(p -> p.log().stream()).mapToLong(Log::sizeBytes).sum();
  }
}
