package dev.suvanto.persistence.directory;

import dev.suvanto.persistence.cold.TieredStorage;
import dev.suvanto.persistence.directory.DirectoryRefusedException.Reason;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides, when a data directory is opened, which cold directory goes with it. */
public final class ColdAttachment {
  private final Path data;
  private final Path linkFile;

  private ColdAttachment(Path data) {
    this.data = data;
    linkFile = ColdLink.inData(data);
  }

  /**
   * Lays the cold directory beneath an open data directory: the one that is given, or else the one
   * that it remembers. A cold directory is touched here only when it is given for the first time,
   * so one that is slow or missing holds up no start.
   *
   * @throws DirectoryRefusedException with the storage still open, and nothing changed
   */
  public static Storage attach(Storage storage, Path dataDirectory, Optional<Path> given)
      throws IOException {
    var attachment = new ColdAttachment(dataDirectory.toRealPath());
    var link = attachment.remembered().orElse(null);
    var wanted = given.map(path -> path.toAbsolutePath().normalize()).orElse(null);
    if (wanted != null && (link == null || !link.cold().equals(wanted))) {
      link = attachment.linkTo(wanted, link);
      storage
          .folder(TieredStorage.FOLDER)
          .replace(attachment.linkFile.getFileName().toString(), link.encode());
    }
    return link == null
        ? storage
        : new TieredStorage(
            storage, new ColdDirectory(new ColdLink(link.id(), attachment.data, link.cold())));
  }

  private Optional<ColdLink> remembered() throws IOException {
    var link = ColdLink.read(linkFile);
    if (link.isEmpty() && (Files.exists(linkFile) || hasColdFiles())) {
      throw new DirectoryRefusedException(
          Reason.DAMAGED,
          data,
          "%s, which says where its cold segments are, is missing, damaged or of a newer version. Nothing was changed. Copy the file 'owner' from its part of the cold directory to that place."
              .formatted(linkFile));
    }
    return link;
  }

  private boolean hasColdFiles() throws IOException {
    return Disk.list(data.resolve(TieredStorage.FOLDER)).stream().anyMatch(TieredStorage::isLedger);
  }

  private ColdLink linkTo(Path cold, @Nullable ColdLink old) throws IOException {
    if (!Files.isDirectory(cold)) {
      throw refusal(
          "its cold directory %s is not a directory that exists. Suvanto never creates one, since its mount may be missing. Mount or create it."
              .formatted(cold));
    }
    if (cold.toRealPath().startsWith(data)) {
      throw refusal("its cold directory %s lies within it. Choose one elsewhere.".formatted(cold));
    }
    var link = new ColdLink(old == null ? UUID.randomUUID() : old.id(), data, cold);
    if (!ColdLink.decode(link.encode()).equals(Optional.of(link))) {
      throw refusal("its path or its cold directory's has a line break. Choose another.");
    }
    if (link.isIn(link.inCold())) {
      return link;
    }
    if (old != null && hasColdFiles()) {
      throw refusal(
          "its cold segments are in %s, and the cold directory that it is now given, %s, does not hold them. Nothing was changed. Give it the old one, or move %s into the new one."
              .formatted(old.cold(), cold, old.home()));
    }
    // A new id, since a copy of this data directory may go on using the old one.
    var fresh = new ColdLink(UUID.randomUUID(), data, cold);
    Files.createDirectory(fresh.home(), PrivateDirectory.OWNER_ONLY);
    fresh.write(fresh.inCold());
    Disk.forceDirectory(cold);
    return fresh;
  }

  private DirectoryRefusedException refusal(String why) {
    return new DirectoryRefusedException(Reason.COLD_DIRECTORY, data, why);
  }
}
