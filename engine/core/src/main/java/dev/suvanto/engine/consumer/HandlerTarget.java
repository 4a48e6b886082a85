package dev.suvanto.engine.consumer;

import dev.suvanto.Entry;
import dev.suvanto.Handler;
import java.util.concurrent.Executor;

/** Calls a handler with one entry after another. This loop is the hot path. */
record HandlerTarget<K, V>(Executor worker, Handler<? super Entry<K, V>> handler)
    implements Target<K, V> {

  @Override
  public void take(Run<K, V> run) {
    worker.execute(() -> read(run));
  }

  private void read(Run<K, V> run) {
    try {
      while (run.next()) {
        handler.handle(run.entry());
        run.finish();
      }
    } catch (Throwable failure) {
      run.fail(failure);
      return;
    }
    run.giveBack();
  }
}
