package dev.suvanto.streams.state.serving;

import dev.suvanto.actors.stage.Results;
import dev.suvanto.engine.producer.Partitioner;
import dev.suvanto.streams.state.rows.StorePart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/**
 * Gathers one page from a store's partitions, in rounds. Each round asks them all for a share, and
 * keeps what lies before the first place at which any of them stopped.
 *
 * <p>One key is looked for in the partition that its bytes choose. Only if that has nothing are the
 * others asked, since a processor may keep any key in any task.
 */
final class Search {
  private static final int PAGE_BYTES = 4 << 20;
  private static final int MIN_SHARE_BYTES = 16 << 10;
  private static final int SPARE_ROWS = 8;

  private final Owners owners;
  private final String pipeline;
  private final String store;
  private final Selection selection;
  private final int limit;
  private final CompletableFuture<Answer> page;
  private final Comparator<Place> order;
  private final List<Found> found = new ArrayList<>();
  private long foundBytes;

  Search(
      Owners owners,
      String pipeline,
      String store,
      Selection selection,
      int limit,
      CompletableFuture<Answer> page) {
    this.owners = owners;
    this.pipeline = pipeline;
    this.store = store;
    this.selection = selection;
    this.limit = limit;
    this.page = page;
    order = selection.keys().ascending() ? Place.ORDER : Place.ORDER.reversed();
  }

  void start(int partitions, Optional<Place> after) {
    var all = IntStream.range(0, partitions).boxed().toList();
    var home =
        selection
            .onlyKey()
            .map(key -> Partitioner.partitionOf(key, 0, key.length, partitions))
            .filter(partition -> after.map(Place::partition).orElse(partition).equals(partition));
    if (home.isEmpty()) {
      round(all, after, List.of());
    } else {
      var others = all.stream().filter(partition -> !partition.equals(home.get())).toList();
      round(List.of(home.get()), after, after.isEmpty() ? others : List.of());
    }
  }

  private void round(List<Integer> partitions, Optional<Place> after, List<Integer> ifNothing) {
    int wanted = limit - found.size();
    int rows = Math.min(wanted, 2 * wanted / partitions.size() + SPARE_ROWS);
    int bytes = Math.max(MIN_SHARE_BYTES, PAGE_BYTES / partitions.size());
    var answers = new ArrayList<CompletableFuture<Answer>>();
    for (int partition : partitions) {
      var answer = new CompletableFuture<Answer>();
      answers.add(answer);
      var part = new StorePart(pipeline, store, partition);
      owners.ask(new Question(part, selection, after, rows, bytes), answer);
    }
    var unused = page.whenComplete((done, failure) -> answers.forEach(each -> each.cancel(false)));
    answers.forEach(this::failsThePage);
    failsThePage(
        Results.all(answers.stream())
            .thenApply(this::merge)
            .thenAccept(
                stoppedAt -> {
                  if (stoppedAt.isEmpty() && found.isEmpty() && !ifNothing.isEmpty()) {
                    round(ifNothing, Optional.empty(), List.of());
                  } else if (stoppedAt.isEmpty() || isFull()) {
                    page.complete(new Answer(found, stoppedAt));
                  } else {
                    round(partitions, stoppedAt, ifNothing);
                  }
                }));
  }

  private void failsThePage(CompletionStage<?> stage) {
    stage.whenComplete(
        (result, failure) -> {
          if (failure != null) {
            page.completeExceptionally(failure);
          }
        });
  }

  /** Says where to go on from, unless there is no more. */
  private Optional<Place> merge(List<Answer> answers) {
    var frontier = answers.stream().flatMap(answer -> answer.stoppedAt().stream()).min(order);
    var rows =
        answers.stream()
            .flatMap(answer -> answer.rows().stream())
            .filter(row -> frontier.isEmpty() || order.compare(row.place(), frontier.get()) <= 0)
            .sorted(Comparator.comparing(Found::place, order))
            .toList();
    for (var row : rows) {
      if (isFull()) {
        return Optional.of(found.get(found.size() - 1).place());
      }
      found.add(row);
      foundBytes += row.sizeBytes();
    }
    return frontier;
  }

  private boolean isFull() {
    return found.size() == limit || foundBytes >= PAGE_BYTES;
  }
}
