package dev.suvanto.streams.plan;

import java.util.Optional;

/** What a pipeline's group, topics and producers are called. */
public final class Names {
  private static final String PREFIX = "pipeline.";
  private static final String PROGRESS = ".progress";
  private static final String TABLE = "#table";

  private Names() {}

  public static String group(String pipeline) {
    return PREFIX + pipeline;
  }

  public static String progress(String pipeline) {
    return PREFIX + pipeline + PROGRESS;
  }

  public static String late(String pipeline) {
    return PREFIX + pipeline + ".late";
  }

  /** The step that repartitions for a step of a name. */
  public static String repartitionStep(String name) {
    return name + ".repartition";
  }

  /** The topic of a {@link #repartitionStep}. */
  static String repartition(String pipeline, String step) {
    return PREFIX + pipeline + "." + step;
  }

  /** What a position is stored under, given how many earlier readers of its kind the topic has. */
  static String reader(String topic, boolean table, long earlier) {
    return topic + (table ? TABLE : "") + (earlier == 0 ? "" : "#" + (earlier + 1));
  }

  public static String topicOf(String reader) {
    return reader.split("#", 2)[0];
  }

  public static boolean isTable(String reader) {
    return reader.contains(TABLE);
  }

  /** The transactional id of a task. */
  public static String producer(String pipeline, String section, int partition) {
    return PREFIX + pipeline + "/" + section + "/" + partition;
  }

  /** The pipeline whose progress a topic holds, if it is such a topic. */
  public static Optional<String> pipelineOf(String topic) {
    int end = topic.length() - PROGRESS.length();
    return topic.startsWith(PREFIX) && topic.endsWith(PROGRESS) && end > PREFIX.length()
        ? Optional.of(topic.substring(PREFIX.length(), end))
        : Optional.empty();
  }
}
