package dev.suvanto.engine;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.persistence.directory.ColdAttachment;
import dev.suvanto.persistence.directory.DataDirectory;
import dev.suvanto.persistence.directory.DirectoryRefusedException;
import dev.suvanto.persistence.directory.DirectorySettings;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** Opens and closes data directories, with the API's exceptions. */
public final class Directories {
  private Directories() {}

  /** Opens a directory for an engine, and loads Chronicle beside the rest of the start. */
  static Storage openAndWarmUp(Path path, Config config) {
    return open(path, config, Directories::warmUp);
  }

  private static Storage warmUp(DataDirectory directory) {
    var loader = new Thread(directory::warmUp, "suvanto-warm-up");
    loader.setDaemon(true);
    loader.start();
    return directory;
  }

  /** Opens a directory, with the cold one that the settings name or that it remembers. */
  public static Storage open(Path path, Config config) {
    return open(path, config, directory -> directory);
  }

  /** Likewise, with the caller's own layer between the data directory and all that uses it. */
  public static Storage open(Path path, Config config, Function<DataDirectory, Storage> layer) {
    var named = config.getString("suvanto.cold.directory");
    Optional<Path> cold = named.isBlank() ? Optional.empty() : Optional.of(Path.of(named));
    var settings = settings(config);
    try {
      var hot = layer.apply(DataDirectory.open(path, settings));
      try {
        return ColdAttachment.attach(hot, path, cold);
      } catch (IOException | RuntimeException e) {
        close(hot);
        throw e;
      }
    } catch (DirectoryRefusedException e) {
      throw refusal(e);
    } catch (IOException e) {
      throw new RefusedException(
          e instanceof DiskFullException ? Reason.DISK_FULL : Reason.UNAVAILABLE,
          "The data directory " + path.toAbsolutePath() + " cannot be opened: " + e,
          e);
    }
  }

  public static DirectorySettings settings(Config config) {
    return new DirectorySettings(
        config.getBytes("suvanto.storage.reserve"),
        config.getBoolean("suvanto.storage.open-jdk-packages"));
  }

  public static RefusedException refusal(DirectoryRefusedException e) {
    return new RefusedException(reasonOf(e), String.valueOf(e.getMessage()), e);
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
      case MISSING -> Reason.NOT_FOUND;
      case LOCKED -> Reason.CONFLICT;
      case DAMAGED -> Reason.DAMAGED;
      case FOREIGN, COLD_DIRECTORY, NEWER_FORMAT, JVM_FLAGS -> Reason.INVALID;
    };
  }
}
