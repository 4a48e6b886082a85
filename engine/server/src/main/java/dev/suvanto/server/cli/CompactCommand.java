package dev.suvanto.server.cli;

import static dev.suvanto.server.output.Messages.count;

import dev.suvanto.admin.TopicDescription;
import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.endpoint.Endpoint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "compact",
    description = {
      "Snapshots a compacted topic now, up to its end.",
      "Records younger than its min.compaction.lag.ms are left as they are."
    })
final class CompactCommand extends EngineCommand {

  @Parameters(paramLabel = "TOPIC", description = "The topic.")
  String name;

  @Override
  void run(Endpoint engine, Console console) {
    TopicDescription before = console.await(engine.call(AdminCall.DESCRIBE_TOPIC, name));
    TopicDescription after = console.await(engine.call(AdminCall.COMPACT, name));
    long young =
        after.partitions().stream()
            .flatMap(partition -> partition.log().stream())
            .mapToLong(
                log -> log.stableOffset() - Math.max(log.startOffset(), log.snapshotEndOffset()))
            .sum();
    long open =
        after.partitions().stream()
            .flatMap(partition -> partition.log().stream())
            .mapToLong(log -> log.endOffset() - log.stableOffset())
            .sum();
    console
        .results()
        .line(
            "Compacted '%s' from %s to %s.%s%s"
                .formatted(
                    name,
                    count(before.sizeBytes(), "byte"),
                    count(after.sizeBytes(), "byte"),
                    left("as younger than min.compaction.lag.ms", young),
                    left("behind an open transaction", open)));
  }

  private static String left(String why, long records) {
    return records == 0 ? "" : " Left " + why + ": " + count(records, "record") + ".";
  }
}
