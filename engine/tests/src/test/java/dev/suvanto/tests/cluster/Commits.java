package dev.suvanto.tests.cluster;

import dev.suvanto.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The records that a node last saw committed, in a file that outlives it. No member that joins
 * later may be handed them or older ones. The checker cannot know that, as no group is ever idle.
 */
record Commits(Path file) {
  void save(List<Position> records) {
    try {
      Files.write(
          file,
          records.stream()
              .map(each -> each.topic() + " " + each.partition() + " " + each.offset())
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Position> load() {
    try {
      return Files.readAllLines(file).stream()
          .map(line -> line.split(" ", -1))
          .map(
              parts -> new Position(parts[0], Integer.parseInt(parts[1]), Long.parseLong(parts[2])))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
