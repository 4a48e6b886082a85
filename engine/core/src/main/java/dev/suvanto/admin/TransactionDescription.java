package dev.suvanto.admin;

import dev.suvanto.TopicPartition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * An unfinished transaction. Readers of its partitions wait for it.
 *
 * @param id its transactional id. The engine makes up those that contain a {@code #}.
 * @param started when its coordinator first heard of it or, once it is decided, when that was
 * @param partitions those that it has begun to write to
 * @param groups those whose positions it is known to have staged
 */
public record TransactionDescription(
    String id,
    State state,
    long producerId,
    Instant started,
    Duration timeout,
    List<TopicPartition> partitions,
    List<String> groups) {
  /** How far it has got. One that stays decided has a participant that is out of reach. */
  public enum State {
    OPEN,
    COMMITTING,
    ABORTING
  }

  public TransactionDescription {
    partitions = List.copyOf(partitions);
    groups = List.copyOf(groups);
  }
}
