package dev.suvanto.persistence.directory;

import dev.suvanto.persistence.directory.DirectoryRefusedException.Reason;
import java.io.IOException;
import java.nio.file.Path;

/** A directory cannot be opened. Its contents are as they were. */
public final class DirectoryRefusedException extends IOException {
  private static final long serialVersionUID = 1;

  /** Why not. */
  public enum Reason {
    /** Another engine has it open, in this JVM or another. */
    LOCKED,
    /** It is a file, or holds files that are not Suvanto's. */
    FOREIGN,
    /** It must exist, and does not. */
    MISSING,
    /** A later version of Suvanto wrote it. */
    NEWER_FORMAT,
    /** Its format file cannot be understood. */
    DAMAGED,
    /** The cold directory that it is given cannot serve it. */
    COLD_DIRECTORY,
    /** Chronicle cannot reach the packages of the JDK that it needs. */
    JVM_FLAGS
  }

  private final Reason reason;

  DirectoryRefusedException(Reason reason, Path directory, String why) {
    this(reason, "The data directory " + directory + " cannot be opened: " + why);
  }

  DirectoryRefusedException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
