package dev.suvanto.actors.replication;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.InSyncChange;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Stage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;

/**
 * Takes the wishes of all of one node's leaders to the catalog, one call at a time, so that a lost
 * node costs a few entries in its log and not one for each partition. Thread-safe.
 */
public final class InSyncChanges {
  private static final int MAX_PER_CALL = 2_000;

  private record Wish(InSyncChange change, Address<Boolean> replyTo) {}

  private final Catalog catalog;
  private final Executor executor;

  /** At most one for each leader. */
  private final Queue<Wish> waiting = new ArrayDeque<>();

  private boolean calling;

  public InSyncChanges(Catalog catalog, Stage stage) {
    this.catalog = catalog;
    executor = stage.executor(Lane.ENGINE);
  }

  /** Answers true if the catalog's state now shows the result, and false if that is unknown. */
  public synchronized void submit(InSyncChange change, Address<Boolean> replyTo) {
    waiting.add(new Wish(change, replyTo));
    if (!calling) {
      calling = true;
      executor.execute(this::call);
    }
  }

  private void call() {
    var wishes = take();
    if (!wishes.isEmpty()) {
      var unused =
          catalog
              .alterInSync(wishes.stream().map(Wish::change).toList())
              .whenComplete(
                  (done, failure) -> {
                    wishes.forEach(wish -> wish.replyTo().tell(failure == null));
                    executor.execute(this::call);
                  });
    }
  }

  private synchronized List<Wish> take() {
    var wishes = new ArrayList<Wish>();
    while (!waiting.isEmpty() && wishes.size() < MAX_PER_CALL) {
      wishes.add(waiting.remove());
    }
    calling = !wishes.isEmpty();
    return wishes;
  }
}
