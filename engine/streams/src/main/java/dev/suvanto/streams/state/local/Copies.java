package dev.suvanto.streams.state.local;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toCollection;

import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.persistence.storage.Folder;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.StorePart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * All the copies of stores that one engine has open, and the folder with their files. Thread-safe.
 *
 * <p>A file is named {@code pipeline@store@partition@n.} and then what it is. The number tells
 * apart copies that are open at once, as when one engine runs a pipeline twice.
 */
final class Copies {
  final EngineContext context;
  final CacheBudget budget;

  private final StateSettings settings;
  private final Folder folder;
  private final NavigableMap<String, Copy> open = new TreeMap<>();
  private final Map<String, Cancellable> clearOuts = new HashMap<>();
  private CompletionStage<Void> deleting = completedFuture(null);

  private Copies(EngineContext context) {
    this.context = context;
    settings = StateSettings.of(context.config());
    budget = new CacheBudget(settings.cacheBytes());
    folder = context.node().storage().folder(Node.STATE_FOLDER);
  }

  static Copies of(EngineContext context) {
    return context.part(Copies.class, Copies::new);
  }

  /** A copy that takes over the files of the one before it, once that has closed. */
  synchronized Copy open(StorePart part, StoreSpec<?> spec) {
    for (int number = 0; ; number++) {
      String prefix =
          part.filePrefix() + number + (spec.backend().isEmpty() ? ".heap" : ".backend");
      var before = open.get(prefix);
      if (before == null || before.isClosing()) {
        var free = before == null ? deleting : deleting.thenCompose(done -> before.whenClosed());
        var copy =
            new Copy(context.node(), settings, part, new Layout(spec), shelf(spec, prefix), free);
        open.put(prefix, copy);
        copy.whenClosed().thenRun(() -> forget(prefix, copy, part.pipeline()));
        clearOutLater(part.pipeline());
        return copy;
      }
    }
  }

  private synchronized void forget(String prefix, Copy copy, String pipeline) {
    open.remove(prefix, copy);
    clearOutLater(pipeline);
  }

  /**
   * Once a running pipeline has settled, deletes the files of partitions that have moved away and
   * of stores that it no longer has. A pipeline that does not run keeps all.
   */
  private void clearOutLater(String pipeline) {
    String prefix = StorePart.filePrefixOf(pipeline);
    clearOuts.getOrDefault(pipeline, Cancellable.NOTHING).cancel();
    clearOuts.remove(pipeline);
    if (Objects.requireNonNullElse(open.ceilingKey(prefix), "").startsWith(prefix)) {
      clearOuts.put(
          pipeline,
          context.stage().clock().schedule(settings.keepUnused(), () -> deleteUnused(prefix)));
    }
  }

  private Shelf shelf(StoreSpec<?> spec, String prefix) {
    var backend = spec.backend();
    if (backend.isEmpty()) {
      return new SnapshotShelf(folder, prefix, context.stage().random().nextLong());
    }
    var root = context.node().storage().directoryOf(Node.STATE_FOLDER);
    return new BackendShelf(backend.get(), root.map(path -> path.resolve(prefix)).orElse(null));
  }

  CompletionStage<Set<Integer>> partitionsWithFiles(String storePrefix) {
    return CompletableFuture.supplyAsync(
        () ->
            namesWith(storePrefix).stream()
                .map(name -> name.substring(storePrefix.length(), name.lastIndexOf('@')))
                .map(Integer::valueOf)
                .collect(toCollection(TreeSet::new)),
        context.stage().executor(Lane.HANDLER));
  }

  /** Copies that are closing finish first, and those that open meanwhile wait. */
  synchronized CompletionStage<Void> deleteUnused(String prefix) {
    var inUse = new TreeSet<String>();
    var quiet = deleting;
    for (var entry : open.entrySet()) {
      if (entry.getValue().isClosing()) {
        quiet = quiet.thenCompose(done -> entry.getValue().whenClosed());
      } else {
        inUse.add(entry.getKey());
      }
    }
    var deleted =
        quiet.thenRunAsync(() -> delete(prefix, inUse), context.stage().executor(Lane.HANDLER));
    deleting = deleted.exceptionally(failure -> null);
    return deleted;
  }

  private void delete(String prefix, Set<String> inUse) {
    try {
      for (String name : namesWith(prefix)) {
        if (inUse.stream().noneMatch(name::startsWith)) {
          folder.delete(name);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> namesWith(String prefix) {
    try {
      return folder.list().stream().filter(name -> name.startsWith(prefix)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
