package dev.suvanto.engine;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.persistence.directory.DataDirectory;
import dev.suvanto.persistence.directory.DirectoryRefusedException;
import dev.suvanto.persistence.directory.DirectorySettings;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** Opens and closes data directories, with the API's exceptions. */
public final class Directories {
  private Directories() {}

  /** Opens a directory for an engine, and loads Chronicle beside the rest of the start. */
  public static DataDirectory openAndWarmUp(Path path, Config config) {
    var directory = open(path, config);
    var loader = new Thread(directory::warmUp, "suvanto-warm-up");
    loader.setDaemon(true);
    loader.start();
    return directory;
  }

  public static DataDirectory open(Path path, Config config) {
    var settings =
        new DirectorySettings(
            config.getBytes("suvanto.storage.reserve"),
            config.getBoolean("suvanto.storage.open-jdk-packages"));
    try {
      return DataDirectory.open(path, settings);
    } catch (DirectoryRefusedException e) {
      throw new RefusedException(reasonOf(e), String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw new RefusedException(
          e instanceof DiskFullException ? Reason.DISK_FULL : Reason.UNAVAILABLE,
          "The data directory " + path.toAbsolutePath() + " cannot be opened: " + e,
          e);
    }
  }

  static void close(Storage storage) {
    try {
      storage.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(Directories.class)
          .warn("The data directory did not close cleanly", e);
    }
  }

  private static Reason reasonOf(DirectoryRefusedException refusal) {
    return switch (refusal.reason()) {
      case LOCKED -> Reason.CONFLICT;
      case DAMAGED -> Reason.DAMAGED;
      case FOREIGN, NEWER_FORMAT, JVM_FLAGS -> Reason.INVALID;
    };
  }
}
