package dev.suvanto.persistence.log;

import java.util.List;

/**
 * What a check of one log found.
 *
 * @param records how many lie in sound batches, markers left out
 */
public record Verification(long records, List<Damage> damages) {
  public Verification {
    damages = List.copyOf(damages);
  }
}
