package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Term;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.persistence.batch.Marker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Carries one coordinator's word to a transaction's participants. Thread-safe. */
record Messenger(Parts parts, Term term) {
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** Whether any of them promises to survive a power cut, as every group does. */
  boolean anyOnDisk(Participants participants) {
    var catalog = parts.catalog().state();
    for (var partition : participants.partitions()) {
      if (catalog.topic(partition.topicId()).map(t -> t.settings().diskDurability()).orElse(true)) {
        return true;
      }
    }
    return !participants.groups().isEmpty();
  }

  /** Completes when the records are on disk, which they must be before a decision is. */
  CompletionStage<?> force(Participants participants, Map<PartitionId, LogPosition> written) {
    return Results.all(
        participants.partitions().stream()
            .map(each -> parts.partitions().force(each, Optional.ofNullable(written.get(each)))));
  }

  /** Completes when each has stored the outcome. It never fails, and gives up with the term. */
  CompletionStage<?> announce(Ending ending) {
    var stamp = ending.producer();
    int epoch = term.epoch();
    var marker = new Marker(stamp.producerId(), stamp.epoch(), ending.commit(), epoch);
    var told = new ArrayList<CompletableFuture<Void>>();
    for (var partition : ending.participants().partitions()) {
      told.add(insist(() -> parts.partitions().mark(partition, marker, ending.forced())));
    }
    for (var group : ending.participants().groups()) {
      told.add(
          insist(
              () ->
                  parts
                      .groups()
                      .settle(group, stamp.producerId(), stamp.epoch(), ending.commit(), epoch)));
    }
    return CompletableFuture.allOf(told.toArray(CompletableFuture<?>[]::new));
  }

  private CompletableFuture<Void> insist(Supplier<CompletionStage<Void>> telling) {
    var told = new CompletableFuture<Void>();
    attempt(telling, told);
    return told;
  }

  private void attempt(Supplier<CompletionStage<Void>> telling, CompletableFuture<Void> told) {
    telling
        .get()
        .whenComplete(
            (stored, failure) -> {
              var kind = failure == null ? null : Fault.of(failure).kind();
              // A deleted topic, or a name that nothing can have, holds nothing open.
              if (kind == null || kind == Fault.Kind.NOT_FOUND || kind == Fault.Kind.INVALID) {
                told.complete(null);
              } else if (kind != Fault.Kind.CLOSED && term.lasts()) {
                parts.stage().clock().schedule(PAUSE, () -> attempt(telling, told));
              }
            });
  }
}
