package dev.suvanto.actors.backup;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.persistence.backup.LogCopy;
import dev.suvanto.persistence.backup.Piece;
import dev.suvanto.persistence.backup.PieceWriter;
import dev.suvanto.persistence.log.LogOutline;
import dev.suvanto.persistence.log.Trail;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/**
 * Brings one partition's copy up to a cut. It keeps the earlier pieces that are still part of the
 * log, and copies what lies between and after them.
 *
 * <p>Two logs that have the same batch at one offset, in one leader epoch, are the same up to
 * there. So the last batch of a piece vouches for that piece and all before it, and a log that was
 * cut and has grown again is found out.
 */
final class PartitionCopier {
  private static final int READ_BYTES = 2 << 20;

  /** Frequent backups of a slow log would otherwise leave a file each. */
  private static final int MAX_SMALL_PIECES = 16;

  /** A piece is small if this many of it fit into a full one. */
  private static final int SMALL_SHARE = 64;

  private final Parts parts;
  private final Destination destination;
  private final Cut cut;
  private final PartitionId partition;
  private final LogOutline outline;
  private final Set<Piece> snapshot = inOrder();
  private final Set<Piece> tail = inOrder();

  /** The piece that is being written, which only one step at a time touches. */
  private @Nullable PieceWriter writer;

  /** The forcing of the piece before it. */
  private CompletableFuture<?> sealing = completedFuture(true);

  PartitionCopier(Parts parts, Destination destination, Cut cut, PartitionId partition) {
    this.parts = parts;
    this.destination = destination;
    this.cut = cut;
    this.partition = partition;
    outline = cut.outlineOf(partition);
  }

  /** Leaves what it has got with the destination, also if it fails on the way. */
  CompletionStage<LogCopy> run() {
    var earlier = destination.copyOf(partition);
    var oldSnapshot =
        earlier
            .filter(copy -> copy.outline().snapshotId().equals(outline.snapshotId()))
            .map(LogCopy::snapshot);
    var oldTail = earlier.map(LogCopy::tail).map(this::worthKeeping);
    return keep(oldSnapshot, snapshot)
        .thenCompose(kept -> keep(oldTail, tail))
        .thenCompose(kept -> copyTheRest());
  }

  private CompletionStage<LogCopy> copyTheRest() {
    var copied =
        fill(snapshot, 0, outline.tailOffset())
            .thenCompose(filled -> fill(tail, outline.tailOffset(), outline.endOffset()));
    return copied
        .handle((done, failure) -> sealing.handle((forced, failed) -> true))
        .thenCompose(quiet -> quiet)
        .thenCompose(quiet -> parts.onDisk(this::leave))
        .thenCombine(copied.thenCompose(done -> sealing), (copy, forced) -> copy);
  }

  private LogCopy leave() throws IOException {
    if (writer != null) {
      writer.close();
    }
    var copy =
        new LogCopy(
            partition.folder(),
            partition.toString(),
            outline,
            List.copyOf(snapshot),
            List.copyOf(tail));
    destination.note(copy);
    return copy;
  }

  private List<Piece> worthKeeping(List<Piece> pieces) {
    var within = new ArrayList<>(pieces);
    within.removeIf(
        piece ->
            piece.toOffset() <= outline.tailOffset() || piece.toOffset() > outline.endOffset());
    int large = within.size();
    while (large > 0
        && within.get(large - 1).sizeBytes() < parts.settings().pieceBytes() / SMALL_SHARE) {
      large--;
    }
    return within.size() - large < MAX_SMALL_PIECES ? within : within.subList(0, large);
  }

  private CompletionStage<Boolean> keep(Optional<List<Piece>> earlier, Set<Piece> into) {
    return parts
        .onDisk(() -> earlier.orElse(List.of()).stream().filter(destination::has).toList())
        .thenCompose(present -> vouchedFor(present, 0, present.size(), present.size()))
        .thenApply(into::addAll);
  }

  /**
   * The pieces that are part of the log. The first {@code good} are, none past the first {@code
   * most} is, and it tries whether the first {@code guess} are.
   */
  private CompletionStage<List<Piece>> vouchedFor(
      List<Piece> pieces, int good, int most, int guess) {
    if (good == most) {
      return completedFuture(pieces.subList(0, good));
    }
    var last = pieces.get(guess - 1);
    return cut.read(partition, last.toOffset() - 1, last.toOffset(), 1)
        .thenCompose(
            read ->
                read.batches().stream()
                        .anyMatch(each -> Piece.markOf(each.batch()) == last.lastMark())
                    ? vouchedFor(pieces, guess, most, (guess + most + 1) / 2)
                    : vouchedFor(pieces, good, guess - 1, (good + guess) / 2));
  }

  /** Copies what the pieces leave out of a range. */
  private CompletionStage<Void> fill(Set<Piece> pieces, long fromOffset, long toOffset) {
    CompletionStage<Void> filled = completedFuture(null);
    long offset = fromOffset;
    for (var piece : List.copyOf(pieces)) {
      filled = thenCopy(filled, offset, piece.fromOffset(), pieces);
      offset = piece.toOffset();
    }
    return thenCopy(filled, offset, toOffset, pieces);
  }

  private CompletionStage<Void> thenCopy(
      CompletionStage<Void> before, long fromOffset, long toOffset, Set<Piece> into) {
    return fromOffset >= toOffset
        ? before
        : before.thenCompose(done -> new Range(toOffset, into).copyFrom(fromOffset));
  }

  private static Set<Piece> inOrder() {
    return new ConcurrentSkipListSet<>(Comparator.comparingLong(Piece::toOffset));
  }

  /** Offsets to be copied. One read, one write and one force are under way at a time. */
  private final class Range {
    private final long toOffset;
    private final Set<Piece> into;
    private final CompletableFuture<Void> done = new CompletableFuture<>();

    Range(long toOffset, Set<Piece> into) {
      this.toOffset = toOffset;
      this.into = into;
    }

    CompletionStage<Void> copyFrom(long offset) {
      take(offset, read(offset));
      return done;
    }

    private CompletionStage<Trail.Stretch> read(long offset) {
      int maxBytes = (int) Math.min(READ_BYTES, parts.settings().pieceBytes());
      return offset < toOffset
          ? cut.read(partition, offset, toOffset, maxBytes)
          : completedFuture(new Trail.Stretch(List.of(), 0));
    }

    private void take(long offset, CompletionStage<Trail.Stretch> reading) {
      reading
          .thenCompose(stretch -> store(offset, stretch))
          .whenComplete(
              (stored, failure) -> {
                if (failure != null) {
                  done.completeExceptionally(failure);
                }
              });
    }

    private CompletionStage<?> store(long offset, Trail.Stretch stretch) {
      var batches = stretch.batches();
      if (batches.isEmpty()) {
        return seal().thenRun(() -> done.complete(null));
      }
      long nextOffset = batches.get(batches.size() - 1).batch().nextOffset();
      var next = read(nextOffset);
      return parts
          .onDisk(() -> write(offset, stretch))
          .thenCompose(full -> full ? seal() : completedFuture(null))
          .thenRunAsync(() -> take(nextOffset, next), parts.disk());
    }

    /** Says whether the piece is full. */
    private boolean write(long offset, Trail.Stretch stretch) throws IOException {
      if (writer == null) {
        writer = destination.newPiece(offset);
      }
      writer.write(stretch);
      return writer.sizeBytes() >= parts.settings().pieceBytes();
    }

    private CompletionStage<Void> seal() {
      return sealing.thenRun(
          () -> {
            var written = writer;
            writer = null;
            if (written != null) {
              sealing = parts.onDisk(() -> into.add(written.finish()));
            }
          });
    }
  }
}
