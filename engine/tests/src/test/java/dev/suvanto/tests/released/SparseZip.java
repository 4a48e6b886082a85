package dev.suvanto.tests.released;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * A directory as a zip. A growing segment ends in megabytes of zeros, so an entry holds its file
 * without the last zeros, and has the file's length as its comment.
 */
final class SparseZip {
  private SparseZip() {}

  /** Fails if the zip exists. */
  static void pack(Path directory, Path zip) throws IOException {
    try (var tree = Files.walk(directory);
        var out = new ZipOutputStream(Files.newOutputStream(zip, StandardOpenOption.CREATE_NEW))) {
      for (var path : tree.sorted().skip(1).toList()) {
        boolean folder = Files.isDirectory(path);
        byte[] bytes = folder ? new byte[0] : Files.readAllBytes(path);
        int end = bytes.length;
        while (end > 0 && bytes[end - 1] == 0) {
          end--;
        }
        var entry = new ZipEntry(directory.relativize(path) + (folder ? "/" : ""));
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        entry.setComment(Integer.toString(bytes.length));
        out.putNextEntry(entry);
        out.write(bytes, 0, end);
      }
    }
  }

  static void unpack(Path zip, Path directory) throws IOException {
    try (var in = new ZipFile(zip.toFile())) {
      for (var entry : Collections.list(in.entries())) {
        var path = directory.resolve(entry.getName());
        if (entry.isDirectory()) {
          Files.createDirectories(path);
        } else {
          Files.copy(in.getInputStream(entry), path);
          try (var file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(Long.parseLong(entry.getComment()));
          }
        }
      }
    }
  }
}
