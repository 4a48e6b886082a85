package dev.suvanto.persistence.log;

/**
 * A fault in a log's files.
 *
 * @param offset the first offset that it may affect
 */
public record Damage(String file, long offset, String problem) {
  @Override
  public String toString() {
    return file + " is damaged at offset " + offset + ": " + problem;
  }
}
