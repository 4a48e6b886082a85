package dev.suvanto.actors.group.classic;

import java.util.Optional;

/**
 * Whom a request speaks for.
 *
 * @param memberId empty if the sender has none
 * @param instanceId the name by which a static member takes its place back after a restart
 */
public record Identity(String memberId, Optional<String> instanceId) {
  public static final Identity NONE = new Identity("", Optional.empty());
}
