package dev.suvanto.persistence.backup;

import static java.util.stream.Collectors.toSet;

import dev.suvanto.persistence.directory.BackupDirectory;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The backups in one directory. Calls block.
 *
 * <pre>
 * format                        one line: "suvanto backup 1"
 * lock                          empty; locked by the one who writes
 * 0000000002.backup             an {@link Inventory}
 * 0000000001-0000000007.piece   a {@link Piece}, named for the backup that wrote it
 * </pre>
 *
 * A piece is durable before an inventory lists it, and an inventory is gone before its pieces go.
 * So a crash leaves nothing worse than pieces that are not listed.
 */
public final class Archive {
  private static final Pattern INVENTORY = Pattern.compile("0\\d{9}\\.backup");
  private static final Pattern PIECE = Pattern.compile("0\\d{9}-\\d{10}\\" + Piece.SUFFIX);
  private static final int NUMBER_DIGITS = 10;

  private final BackupDirectory directory;

  /** The directory stays the caller's to close. */
  public Archive(BackupDirectory directory) {
    this.directory = directory;
  }

  public BackupDirectory directory() {
    return directory;
  }

  /** Of the finished backups, the oldest first. */
  public List<Integer> numbers() throws IOException {
    return directory.list().stream()
        .filter(INVENTORY.asMatchPredicate())
        .map(Archive::numberOf)
        .toList();
  }

  /**
   * Reads one backup's inventory.
   *
   * @throws DamagedBackupException if that is damaged
   */
  public Inventory inventory(int number) throws IOException {
    return readIfSound(number)
        .orElseThrow(
            () ->
                new DamagedBackupException(
                    directory.path().resolve(fileOf(number)), "fails its checksum"));
  }

  /** The newest backup that can be read. */
  public Optional<Inventory> newestSound() throws IOException {
    var numbers = numbers();
    Optional<Inventory> found = Optional.empty();
    for (int i = numbers.size() - 1; i >= 0 && found.isEmpty(); i--) {
      found = readIfSound(numbers.get(i));
    }
    return found;
  }

  /** Removes what unfinished backups have left, and gives the number for the next. */
  public int begin() throws IOException {
    removeUnfinished();
    return nextNumber();
  }

  /** Frees the pieces of backups that never came to exist. None may be under way. */
  public void removeUnfinished() throws IOException {
    int next = nextNumber();
    sweep(piece -> numberOf(piece) >= next);
  }

  private int nextNumber() throws IOException {
    return numbers().stream().reduce(0, Math::max) + 1;
  }

  /** Thread-safe. The serial must be new within the backup. */
  public PieceWriter newPiece(int backup, int serial, long fromOffset) throws IOException {
    return new PieceWriter(directory, backup, serial, fromOffset);
  }

  /** Whether a piece's file is there, at its full length. */
  public boolean has(Piece piece) {
    return directory.sizeBytes(piece.file()) == piece.sizeBytes();
  }

  /** Makes a backup exist, without those of its pieces that it has come to do without. */
  public void finish(Inventory inventory) throws IOException {
    var listed = inventory.pieces().map(Piece::file).collect(toSet());
    sweep(piece -> numberOf(piece) == inventory.number() && !listed.contains(piece));
    directory.replace(fileOf(inventory.number()), inventory.encode());
  }

  /**
   * Reads every byte of a piece.
   *
   * @throws DamagedBackupException if it is not as it was written
   */
  public void check(Piece piece) throws IOException {
    PieceReader.check(directory, piece);
  }

  /**
   * Removes all backups but the newest few, and the pieces that those do not need. A whole backup
   * must never go in favour of a damaged one, so it first reads what one that stays has and one
   * that goes has not.
   *
   * @return the numbers of the backups removed
   * @throws DamagedBackupException with nothing removed
   */
  public List<Integer> prune(int keep) throws IOException {
    var numbers = numbers();
    int firstKept = Math.max(0, numbers.size() - keep);
    var removed = List.copyOf(numbers.subList(0, firstKept));
    var staying = new LinkedHashSet<Piece>();
    for (int number : numbers.subList(firstKept, numbers.size())) {
      inventory(number).pieces().forEach(staying::add);
    }
    var common = new HashSet<>(staying);
    for (int number : removed) {
      readIfSound(number).ifPresent(old -> common.retainAll(old.pieces().collect(toSet())));
    }
    for (var piece : staying) {
      if (!common.contains(piece)) {
        check(piece);
      }
    }
    var needed = staying.stream().map(Piece::file).collect(toSet());
    for (int number : removed) {
      directory.delete(fileOf(number));
    }
    directory.forceNames();
    sweep(piece -> !needed.contains(piece));
    return removed;
  }

  private Optional<Inventory> readIfSound(int number) throws IOException {
    try (var in = directory.open(fileOf(number))) {
      return Inventory.decode(in.readAllBytes()).filter(found -> found.number() == number);
    }
  }

  private void sweep(Predicate<String> unwanted) throws IOException {
    for (var name : directory.list()) {
      if (PIECE.matcher(name).matches() && unwanted.test(name)) {
        directory.delete(name);
      }
    }
  }

  private static int numberOf(String file) {
    return Integer.parseInt(file, 0, NUMBER_DIGITS, 10);
  }

  private static String fileOf(int number) {
    return String.format(Locale.ROOT, "%010d.backup", number);
  }
}
