package dev.suvanto.persistence.directory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.suvanto.persistence.directory.DirectoryRefusedException.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The file that marks a directory as Suvanto's. It holds one line: {@code suvanto 1}. */
final class Format {
  static final String FILE = "format";
  private static final int VERSION = 1;
  private static final String RESTORING = "suvanto restoring\n";
  private static final int MAX_BYTES = 4096;
  private static final Pattern LINE = Pattern.compile("suvanto ([1-9]\\d{0,8})\\R");

  /** What an interrupted first start leaves, and what a new volume or folder comes with. */
  private static final Set<String> HARMLESS =
      Set.of(DirectoryLock.FILE, FILE + DiskFolder.UNFINISHED_SUFFIX, "lost+found", ".DS_Store");

  private Format() {}

  /** Refuses a directory that is neither empty nor of our format, and says whether it is empty. */
  static boolean check(Path directory) throws IOException {
    List<String> names = Disk.list(directory);
    if (!names.contains(FILE)) {
      var stranger = names.stream().filter(name -> !isHarmless(name)).findFirst();
      if (stranger.isPresent()) {
        throw new DirectoryRefusedException(
            Reason.FOREIGN,
            directory,
            "it is not empty (it holds '%s') and has no '%s' file, so it is not Suvanto's. Nothing in it was changed. Use an empty or a new directory."
                .formatted(stranger.get(), FILE));
      }
      return true;
    }
    var start = start(directory.resolve(FILE));
    if (start.equals(RESTORING)) {
      throw new DirectoryRefusedException(
          Reason.DAMAGED,
          directory,
          "a restore to it has not finished, so it holds only part of a backup. If that restore has ended, delete the directory and restore again.");
    }
    if (start.startsWith(BackupDirectory.KIND)) {
      throw new DirectoryRefusedException(
          Reason.FOREIGN,
          directory,
          "it holds backups. Nothing was changed. Restore one of them to a new directory, and open that.");
    }
    var line = LINE.matcher(start);
    if (!line.lookingAt()) {
      throw new DirectoryRefusedException(
          Reason.DAMAGED,
          directory,
          "its '%s' file is damaged, or another program's. Nothing was changed. Restore the file from a copy, or use another directory."
              .formatted(FILE));
    }
    if (Integer.parseInt(line.group(1)) > VERSION) {
      throw new DirectoryRefusedException(
          Reason.NEWER_FORMAT,
          directory,
          "it has format %s, and this version of Suvanto reads format %d. Nothing was changed. Open it with a newer version."
              .formatted(line.group(1), VERSION));
    }
    return false;
  }

  static boolean isHarmless(String name) {
    return HARMLESS.contains(name);
  }

  static byte[] content() {
    return ("suvanto " + VERSION + "\n").getBytes(ISO_8859_1);
  }

  /** The content until a restore has finished. */
  static byte[] restoring() {
    return RESTORING.getBytes(ISO_8859_1);
  }

  static String start(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return "";
    }
    try (var in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAX_BYTES), ISO_8859_1);
    }
  }
}
