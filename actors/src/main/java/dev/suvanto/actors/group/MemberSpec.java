package dev.suvanto.actors.group;

import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a member asks of its group.
 *
 * @param name for people; it need not be unique
 * @param topics by name, so a topic that is made later, or made again, is followed
 * @param deadline how long the member may take over one record, or to release a revoked partition,
 *     before it counts as hung
 * @param tasks present if the member reads its topics as tasks
 */
public record MemberSpec(
    String name, Set<String> topics, Duration deadline, Optional<TaskSpec> tasks) {
  public MemberSpec {
    topics = Collections.unmodifiableSet(new TreeSet<>(topics));
  }

  public MemberSpec(String name, Set<String> topics, Duration deadline) {
    this(name, topics, deadline, Optional.empty());
  }

  /** A member whose events name whole tasks, unless a topic is deleted or grows. */
  public MemberSpec(String name, TaskSpec tasks, Duration deadline) {
    this(name, new TreeSet<>(tasks.topics()), deadline, Optional.of(tasks));
  }

  /** The same, having these copies instead. */
  MemberSpec warmedBy(Set<TaskId> warm) {
    return new MemberSpec(name, topics, deadline, tasks.map(was -> new TaskSpec(was.sets(), warm)));
  }
}
