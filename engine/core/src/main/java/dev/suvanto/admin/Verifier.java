package dev.suvanto.admin;

import dev.suvanto.RefusedException;
import dev.suvanto.engine.admin.OfflineCheck;
import java.nio.file.Path;

/**
 * Checks a data directory that no engine has open. Both calls block while they read every byte, and
 * throw {@link RefusedException} if the directory is missing or in use.
 */
public final class Verifier {
  private Verifier() {}

  /** Reports all damage to the catalog and the logs, and changes nothing. */
  public static Verification verify(Path directory) {
    return OfflineCheck.run(directory, /* repair= */ false);
  }

  /**
   * Moves damaged bytes to files beside their log, which then has a gap there, and rewrites a
   * damaged copy of the catalog from the whole one. Every sound record keeps its offset.
   */
  public static Verification repair(Path directory) {
    return OfflineCheck.run(directory, /* repair= */ true);
  }
}
