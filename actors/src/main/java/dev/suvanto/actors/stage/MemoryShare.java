package dev.suvanto.actors.stage;

import com.typesafe.config.Config;

/** Reads a setting that is a size, or {@code auto} for a share of the heap. */
public final class MemoryShare {
  private MemoryShare() {}

  public static long bytes(Config config, String path, int heapDivisor) {
    return config.getString(path).equals("auto")
        ? Runtime.getRuntime().maxMemory() / heapDivisor
        : config.getBytes(path);
  }
}
