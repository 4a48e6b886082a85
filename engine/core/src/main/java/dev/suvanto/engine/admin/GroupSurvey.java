package dev.suvanto.engine.admin;

import dev.suvanto.actors.group.GroupStatus;
import dev.suvanto.actors.transaction.TransactionStatus;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.engine.EngineContext;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Gathers what a {@link Diagnosis} needs beside the groups themselves. */
record GroupSurvey(EngineContext engine) {
  /** After this, a transaction goes unnamed rather than hold the description up. */
  private static final Duration TRANSACTIONS_PATIENCE = Duration.ofSeconds(2);

  CompletionStage<List<GroupDescription>> describe(List<GroupStatus> groups) {
    return transactionsFor(groups)
        .thenApply(
            transactions -> {
              var scene =
                  new Diagnosis.Scene(
                      engine.node().catalog().state(),
                      transactions,
                      engine.stage().clock().nowMs(),
                      engine.config().getDuration("suvanto.group.stuck-after"));
              return groups.stream().map(group -> describe(group, scene)).toList();
            });
  }

  private CompletionStage<List<TransactionStatus>> transactionsFor(List<GroupStatus> groups) {
    if (groups.stream()
        .flatMap(group -> group.partitions().stream())
        .noneMatch(Diagnosis::mayAwaitTransaction)) {
      return CompletableFuture.completedStage(List.of());
    }
    var listed =
        engine
            .node()
            .transactions()
            .list()
            .exceptionally(unknown -> List.of())
            .toCompletableFuture();
    var timer =
        engine.stage().clock().schedule(TRANSACTIONS_PATIENCE, () -> listed.complete(List.of()));
    return listed.whenComplete((transactions, failure) -> timer.cancel());
  }

  private static GroupDescription describe(GroupStatus group, Diagnosis.Scene scene) {
    return new GroupDescription(
        group.name(),
        Instant.ofEpochMilli(scene.nowMs()),
        group.members().stream()
            .map(
                m ->
                    new GroupDescription.Member(
                        m.id(), m.name(), m.topics(), m.partitions().size()))
            .toList(),
        group.partitions().stream().map(new Diagnosis(group, scene)::of).toList(),
        group.evictions().stream()
            .map(
                e ->
                    new GroupDescription.Eviction(
                        e.memberId(), e.memberName(), Instant.ofEpochMilli(e.atMs()), e.why()))
            .toList());
  }
}
