package dev.suvanto.actors.journal;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.stage.PekkoStage;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.pekko.actor.typed.ActorSystem;

/** One life of a real node on real threads, whose topic "notes" is a {@link Notebook}'s journal. */
final class NotebookNode implements AutoCloseable {
  private static final JournalSettings SETTINGS =
      new JournalSettings(1_000, 100, Duration.ofMillis(1), Duration.ofMillis(5));

  enum Way {
    PEKKO,
    DIRECT
  }

  /** One coordinator, to be asked one thing at a time. */
  final class Writer {
    private final Queue<CompletableFuture<Outcome<String, List<String>>>> waiting =
        new ConcurrentLinkedQueue<>();
    private final Ref<String> coordinator =
        coordinators.spawn(
            new Coordinator<>(
                new Notebook(),
                node.partitions(),
                partition,
                () -> true,
                SETTINGS,
                outcome -> waiting.remove().complete(outcome)));

    CompletableFuture<Outcome<String, List<String>>> send(String command) {
      var outcome = new CompletableFuture<Outcome<String, List<String>>>();
      waiting.add(outcome);
      coordinator.tell(command);
      return outcome;
    }

    List<String> ask(String command) {
      var outcome = send(command).join();
      if (outcome instanceof Outcome.Failed<String, List<String>> failed) {
        throw failed.fault();
      }
      return ((Outcome.Decided<String, List<String>>) outcome).result();
    }

    Fault.Kind refusal(String command) {
      return ((Outcome.Failed<String, List<String>>) send(command).join()).fault().kind();
    }

    void stop() {
      await(coordinator.stop());
    }
  }

  final Node node;
  final PartitionId partition;
  private final Coordinators coordinators;

  NotebookNode(ActorSystem<?> system, MemoryStorage storage, Way way) {
    var stage = new PekkoStage(system, Optional.empty());
    coordinators =
        way == Way.PEKKO ? Coordinators.onPekko(system, stage) : Coordinators.direct(stage);
    node = Node.start(stage, storage, system.settings().config(), coordinators, Optional.empty());
    partition = await(node.catalog().ensureTopic("notes", 1, Map.of())).partition(0);
  }

  static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  Writer newWriter() {
    return new Writer();
  }

  PartitionStatus status() {
    return await(node.partitions().describe(partition));
  }

  /** The values in the journal's partition. */
  List<String> records() {
    var result = new CompletableFuture<FetchResult>();
    node.partitions()
        .fetch(
            partition,
            new FetchRequest(status().oldest(), 1 << 20, Isolation.COMMITTED, false),
            result::complete);
    var values = new ArrayList<String>();
    for (var batch : ((FetchResult.Fetched) result.join()).batches()) {
      for (var record = batch.records(); record.next(); ) {
        values.add(
            HexFormat.of()
                .formatHex(
                    record.array(),
                    record.valueStart(),
                    record.valueStart() + record.valueLength()));
      }
    }
    return values;
  }

  /** As a crash would. */
  @Override
  public void close() {
    await(node.stage().stop());
    node.release();
  }
}
