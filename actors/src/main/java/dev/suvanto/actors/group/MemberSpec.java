package dev.suvanto.actors.group;

import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a member asks of its group.
 *
 * @param name for people; it need not be unique
 * @param topics by name, so a topic that is made later, or made again, is followed
 * @param deadline how long the member may take over one record, or to release a revoked partition,
 *     before it counts as hung
 */
public record MemberSpec(String name, Set<String> topics, Duration deadline) {
  public MemberSpec {
    topics = Collections.unmodifiableSet(new TreeSet<>(topics));
  }
}
