package dev.suvanto.server.output;

import static dev.suvanto.server.output.Columns.NONE;
import static dev.suvanto.server.output.Columns.table;
import static dev.suvanto.server.output.Messages.count;
import static java.util.stream.Collectors.joining;

import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.TopicSummary;
import java.util.List;
import java.util.stream.Stream;

/** Topics in words and columns. */
public final class TopicReports {
  private TopicReports() {}

  public static void topics(List<TopicSummary> topics, Results out) {
    table(
        out,
        "TOPIC PARTITIONS SETTINGS",
        topics.stream().map(topic -> List.of(topic.name(), topic.partitionCount(), stated(topic))));
  }

  private static String stated(TopicSummary topic) {
    return topic.overrides().entrySet().stream().map(Object::toString).collect(joining(" "));
  }

  public static void topic(TopicDescription description, Results out) {
    TopicSummary topic = description.topic();
    out.line(
        "Topic '%s': %s, %s."
            .formatted(
                topic.name(),
                count(topic.partitionCount(), "partition"),
                count(description.sizeBytes(), "byte")));
    out.line("");
    table(
        out,
        "PARTITION LEADER REPLICAS IN-SYNC START COMPACTED-TO STABLE END BYTES COLD",
        description.partitions().stream().map(TopicReports::partition));
    for (var partition : description.partitions()) {
      partition.error().ifPresent(why -> out.line("Partition " + partition.index() + ": " + why));
      if (partition.log().filter(TopicDescription.Log::coldMissing).isPresent()) {
        out.line(
            "Partition %d: its cold bytes cannot be read. Check the cold directory's mount on node %d."
                .formatted(partition.index(), partition.leader()));
      }
    }
    out.line("");
    table(
        out,
        "SETTING VALUE SOURCE",
        topic.settings().entrySet().stream()
            .map(
                setting ->
                    List.of(
                        setting.getKey(),
                        setting.getValue(),
                        topic.overrides().containsKey(setting.getKey()) ? "stated" : "default")));
  }

  private static List<?> partition(TopicDescription.Partition partition) {
    Stream<?> place =
        Stream.of(
            partition.index(),
            partition.leader() < 0 ? NONE : partition.leader(),
            partition.replicas(),
            partition.inSync());
    List<?> extent =
        partition
            .log()
            .<List<?>>map(
                log ->
                    List.of(
                        log.startOffset(),
                        log.snapshotEndOffset(),
                        log.stableOffset(),
                        log.endOffset(),
                        log.sizeBytes(),
                        log.coldBytes()))
            .orElse(List.of(NONE, NONE, NONE, NONE, NONE, NONE));
    return Stream.concat(place, extent.stream()).toList();
  }
}
