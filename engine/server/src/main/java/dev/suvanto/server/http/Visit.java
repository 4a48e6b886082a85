package dev.suvanto.server.http;

import dev.suvanto.access.Caller;
import dev.suvanto.server.api.Need;

/**
 * A request that has been let in.
 *
 * @param need what its call asked of the caller, so that it can be asked again
 */
record Visit<Q>(Caller caller, String subject, Q body, Need<Q> need) {
  void check(Caller present) {
    need.check(present, subject, body);
  }
}
