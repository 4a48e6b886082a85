package dev.suvanto.streams.run;

import dev.suvanto.Change;
import dev.suvanto.OnError;
import dev.suvanto.ReadFailedException;
import dev.suvanto.RefusedException;
import dev.suvanto.Table;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.group.TaskId;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.streams.progress.Manifest;
import dev.suvanto.streams.progress.Progress;
import dev.suvanto.streams.task.Setup;
import dev.suvanto.streams.task.Turns;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;

/**
 * A job on this node for as long as one plan holds. It follows the job's progress topic:
 * checkpoints tell how far the tasks of all nodes have come, and a new manifest may replace this
 * plan.
 */
final class Tenure {
  private record Waiter(CompletableFuture<Void> caughtUp, BooleanSupplier reached) {}

  final Crew crew;
  private final RunningJob job;
  private final Setup setup;
  private final Turns turns;
  private final Board board;
  private final Table<String, byte[]> progress;
  private final Cancellable catalogWatch;
  private final List<Waiter> awaited = new ArrayList<>();
  private Manifest manifest;
  private boolean ending;

  Tenure(RunningJob job, Setup setup, Set<TaskId> warm, Turns turns) {
    this.job = job;
    this.setup = setup;
    this.turns = turns;
    manifest = setup.manifest();
    board = new Board(setup);
    crew = new Crew(setup, warm, turns, this::onGivingUp);
    progress = setup.engine().table(Progress.topic(setup.plan().name()));
    var subscription =
        progress.subscribeWithContent(change -> turns.execute(() -> onChange(change)));
    subscription.done().whenComplete((done, failure) -> turns.execute(job::startAgain));
    catalogWatch =
        setup.context().node().catalog().watch(state -> turns.execute(() -> onCatalog(state)));
  }

  /** Completes the stage when all that the sources hold now has been committed. */
  void await(CompletableFuture<Void> caughtUp) {
    turns.after(
        setup.endsOf(board.sources()),
        ends -> {
          awaited.add(new Waiter(caughtUp, board.reaching(ends)));
          review();
        });
  }

  /** The stage does not fail. */
  CompletionStage<Void> end() {
    ending = true;
    catalogWatch.cancel();
    return crew.disband()
        .thenRun(
            () -> {
              progress.close();
              setup.closeGlobals();
            });
  }

  private void onGivingUp(ReadFailedException why) {
    if (setup.options().errorPolicy().outcome() == OnError.Outcome.FAIL) {
      job.end(why);
    }
    review();
  }

  private void onChange(Change<String, byte[]> change) {
    byte[] value = change.newValue().orElse(null);
    if (value == null || ending) {
      return;
    }
    if (!change.key().equals(Progress.MANIFEST)) {
      board.post(Progress.checkpointOf(value), crew::saw);
      review();
    } else if (!Progress.manifestOf(value).equals(manifest)) {
      // The table may be telling of one that this node's own has since replaced.
      turns.after(Progress.read(setup.engine(), setup.plan().name()), this::onManifest);
    }
  }

  private void onManifest(Progress stored) {
    var latest = stored.manifest().filter(found -> !found.resetting()).orElse(null);
    if (latest != null && latest.runsBeside(manifest)) {
      if (latest.ends().isPresent() && !latest.equals(manifest)) {
        crew.reconsider();
      }
      manifest = latest;
      review();
    } else if (latest != null && latest.isOfSameSteps(manifest)) {
      job.startAgain();
    } else {
      job.end(replaced());
    }
  }

  private RefusedException replaced() {
    return new RefusedException(
        RefusedException.Reason.FENCED,
        "Pipeline '%s' has stopped on this node, as it was reset or another version of it was started."
            .formatted(setup.plan().name()));
  }

  /** Keys move when a topic grows, so the plan has to be made again. */
  private void onCatalog(CatalogState state) {
    for (var topic : setup.topics().values()) {
      var now = state.topic(topic.id());
      if (now.isEmpty()) {
        job.end(
            new RefusedException(
                RefusedException.Reason.NOT_FOUND,
                "Pipeline '%s' has stopped at its last commit, as topic '%s' was deleted."
                    .formatted(setup.plan().name(), topic.name())));
      } else if (now.get().partitions().size() > topic.partitions().size()) {
        job.startAgain();
      }
    }
  }

  private void review() {
    for (var waiter : List.copyOf(awaited)) {
      var caughtUp = waiter.caughtUp();
      if (waiter.reached().getAsBoolean()) {
        awaited.remove(waiter);
        crew.settled().thenRun(() -> caughtUp.complete(null));
      } else if (crew.givenUp().isPresent()) {
        awaited.remove(waiter);
        caughtUp.completeExceptionally(crew.givenUp().get());
      }
    }
    if (setup.options().bounded() && board.allEndedIn(manifest.generation())) {
      job.finish();
    }
  }
}
