package dev.suvanto.testkit.workload;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The clients of a run that use transactions, and their part in its audit. */
final class TransactionalClients {
  private final Scene scene;
  private final Supplier<Host> nextHost;
  private final List<TransactingClient> writers = new ArrayList<>();
  private final List<TransformingClient> transformers = new ArrayList<>();

  /** By group. */
  private final Map<String, TransformingClient.Job> jobs = new LinkedHashMap<>();

  TransactionalClients(Scene scene, Supplier<Host> nextHost) {
    this.scene = scene;
    this.nextHost = nextHost;
  }

  void begin(Workload workload, SplittableRandom random) {
    for (var writer : workload.transactionalWriters()) {
      var host = nextHost.get();
      var client = new TransactingClient(writer, host, scene, random.split(), workload.length());
      writers.add(client);
      host.add(client);
    }
    workload.transformers().forEach(this::add);
  }

  /**
   * Waits until the transactions that were left behind have ended by themselves, and then demands
   * that every id can commit and that every transformer's group catches up.
   */
  void demandProgress(Audit audit) {
    for (var gone : List.copyOf(transformers)) {
      var group = gone.transformer.group();
      if (transformers.stream()
          .noneMatch(other -> other.isWanted() && other.transformer.group().equals(group))) {
        add(Transformer.of(gone.transformer.from(), gone.transformer.to()));
        audit.demand(
            "a transformer has not joined", transformers.get(transformers.size() - 1)::isWanted);
      }
    }
    awaitEnds(audit);
    // A damaged partition takes no marker, and holds up every id that has written to it.
    if (scene.damaged.isEmpty()) {
      writers.forEach(writer -> audit.demandSuccess("no transaction has committed", writer::probe));
    }
    if (!writers.isEmpty()) {
      scene.topics().forEach(audit::probe);
    }
    transformers.stream()
        .map(client -> client.transformer)
        .filter(each -> !scene.isDamaged(each.from()) && !scene.isDamaged(each.to()))
        .map(Transformer::group)
        .distinct()
        .forEach(group -> audit.awaitGroup(group, false));
  }

  void awaitEnds(Audit audit) {
    if (!writers.isEmpty() || !transformers.isEmpty()) {
      scene.topics().forEach(audit::awaitTransactions);
    }
  }

  void dismiss() {
    transformers.forEach(TransformingClient::dismiss);
  }

  private void add(Transformer transformer) {
    var job =
        jobs.computeIfAbsent(
            transformer.group(),
            first ->
                new TransformingClient.Job(
                    scene.history.derivation(transformer.from(), transformer.to()),
                    ConcurrentHashMap.newKeySet()));
    var host = nextHost.get();
    var client = new TransformingClient(transformer, job, host, scene);
    transformers.add(client);
    host.add(client);
  }
}
