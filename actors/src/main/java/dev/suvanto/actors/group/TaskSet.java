package dev.suvanto.actors.group;

import java.util.List;

/**
 * Topics whose partitions of equal index have one owner, and move together. There are as many tasks
 * as the largest topic has partitions, and none while one of the topics is missing.
 *
 * @param topics the first one's leaders are where the tasks would rather run
 * @param standbys how many members, each on a node of its own, keep a copy of each task's state
 */
public record TaskSet(String name, List<String> topics, int standbys) {
  public TaskSet {
    topics = List.copyOf(topics);
  }
}
