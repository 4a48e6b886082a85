package dev.suvanto.persistence.directory;

/**
 * How a data directory is opened.
 *
 * @param reserveBytes space held back from logs, so that a full disk can be restarted and cleared
 * @param openJdkPackages whether to open the packages that Chronicle needs, if no flag has
 */
public record DirectorySettings(long reserveBytes, boolean openJdkPackages) {
  public static final DirectorySettings DEFAULT = new DirectorySettings(8 << 20, true);

  public DirectorySettings {
    if (reserveBytes < 0) {
      throw new IllegalArgumentException("The reserved space cannot be " + reserveBytes + " bytes");
    }
  }
}
