package dev.suvanto.persistence.backup;

import dev.suvanto.persistence.log.LogOutline;
import java.util.List;
import java.util.stream.Stream;

/**
 * One partition in a backup. The pieces are in the order of their offsets.
 *
 * @param folder the name of the log's folder, which no other partition ever has
 * @param name how messages name the partition
 * @param tail the first of these may begin before the outline's tail does
 */
public record LogCopy(
    String folder, String name, LogOutline outline, List<Piece> snapshot, List<Piece> tail) {

  public LogCopy {
    snapshot = List.copyOf(snapshot);
    tail = List.copyOf(tail);
  }

  public Stream<Piece> pieces() {
    return Stream.concat(snapshot.stream(), tail.stream());
  }
}
