package dev.suvanto.persistence.directory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.suvanto.persistence.cold.TieredStorage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * What ties a data directory to its part of a cold one. The same text lies in both.
 *
 * <pre>
 * suvanto-cold 1
 * id 0f8fad5b-d9cb-469f-a165-70867728950e
 * data /var/lib/suvanto
 * cold /mnt/archive
 * </pre>
 *
 * @param id drawn when the data directory was first given a cold one
 */
record ColdLink(UUID id, Path data, Path cold) {
  private static final int MAX_BYTES = 16 << 10;
  private static final Pattern FORM =
      Pattern.compile(
          "suvanto-cold 1\\Rid (\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})\\Rdata ([^\\x00\\r\\n]+)\\Rcold ([^\\x00\\r\\n]+)\\R");

  /** Empty if the file is missing, damaged or of another version. */
  static Optional<ColdLink> read(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (var in = Files.newInputStream(file)) {
      return decode(in.readNBytes(MAX_BYTES));
    }
  }

  static Optional<ColdLink> decode(byte[] bytes) {
    var text = FORM.matcher(new String(bytes, StandardCharsets.UTF_8));
    return text.matches()
        ? Optional.of(
            new ColdLink(
                UUID.fromString(text.group(1)), Path.of(text.group(2)), Path.of(text.group(3))))
        : Optional.empty();
  }

  byte[] encode() {
    return "suvanto-cold 1\nid %s\ndata %s\ncold %s\n"
        .formatted(id, data, cold)
        .getBytes(StandardCharsets.UTF_8);
  }

  /** The directory that holds all that this data directory has in the cold one. */
  Path home() {
    return cold.resolve("suvanto-" + id);
  }

  /** The link's file in the cold directory. */
  Path inCold() {
    return home().resolve("owner");
  }

  static Path inData(Path data) {
    return data.resolve(TieredStorage.FOLDER).resolve("location");
  }

  /** Whether this file holds a link of the same id. */
  boolean isIn(Path file) throws IOException {
    return read(file).filter(found -> found.id.equals(id)).isPresent();
  }

  /** Replaces a file durably, in a directory that exists. */
  void write(Path file) throws IOException {
    Path unfinished = file.resolveSibling(file.getFileName() + DiskFolder.UNFINISHED_SUFFIX);
    try (var channel = FileChannel.open(unfinished, CREATE, WRITE, TRUNCATE_EXISTING)) {
      Disk.write(channel, 0, encode());
      channel.force(false);
    }
    Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
    Disk.forceParent(file);
  }
}
