package dev.suvanto.engine.consumer;

import dev.suvanto.Entry;
import dev.suvanto.Handler;
import java.util.List;
import java.util.concurrent.Executor;

/** Calls a handler with lists of entries. */
record BatchTarget<K, V>(
    Executor worker, int maxEntries, Handler<? super List<Entry<K, V>>> handler)
    implements Target<K, V> {

  @Override
  public void take(Run<K, V> run) {
    worker.execute(() -> read(run));
  }

  private void read(Run<K, V> run) {
    try {
      for (var list = run.collect(maxEntries); !list.isEmpty(); list = run.collect(maxEntries)) {
        handler.handle(list);
        run.finish();
      }
    } catch (Throwable failure) {
      run.fail(failure);
      return;
    }
    run.giveBack();
  }
}
