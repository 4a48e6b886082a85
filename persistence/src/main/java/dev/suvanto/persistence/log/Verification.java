package dev.suvanto.persistence.log;

import java.util.List;

/**
 * What a check of one log found.
 *
 * @param records how many lie in sound batches, markers left out
 * @param sizeBytes of those batches
 */
public record Verification(long batches, long records, long sizeBytes, List<Damage> damages) {
  public Verification {
    damages = List.copyOf(damages);
  }
}
