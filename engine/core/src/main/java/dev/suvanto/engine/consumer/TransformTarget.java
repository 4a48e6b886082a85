package dev.suvanto.engine.consumer;

import dev.suvanto.Entry;
import dev.suvanto.Transform;
import dev.suvanto.engine.Failures;
import org.jspecify.annotations.Nullable;

/**
 * Calls a transform with one entry after another. What it makes during a loan goes to the {@link
 * Committer} under one ticket, and reading goes on while that is being committed.
 */
record TransformTarget<K, V>(Session<K, V> session, Transform<? super Entry<K, V>> transform)
    implements Target<K, V> {

  @Override
  public void take(Run<K, V> run) {
    session.worker.execute(() -> read(run, new Collector(session.consumers.engine())));
  }

  @Override
  public long room(Feed<K, V> feed) {
    return Long.MAX_VALUE;
  }

  @Override
  public boolean full() {
    return session.committer.isFull();
  }

  private void read(Run<K, V> run, Collector collector) {
    try {
      while (!collector.isFull() && run.next()) {
        var checked = collector.call(transform, run.entry());
        if (checked != null) {
          checked.whenCompleteAsync((done, why) -> resume(run, collector, why), session.worker);
          return;
        }
        collector.keep();
        run.pass();
      }
    } catch (Throwable failure) {
      handIn(run, collector);
      run.fail(failure);
      return;
    }
    handIn(run, collector);
    run.giveBack();
  }

  private void resume(Run<K, V> run, Collector collector, @Nullable Throwable failure) {
    if (failure == null) {
      collector.keep();
      run.pass();
      read(run, collector);
    } else {
      handIn(run, collector);
      run.fail(Failures.translate(failure));
    }
  }

  private void handIn(Run<K, V> run, Collector collector) {
    if (run.passed() > 0) {
      var ticket = run.deferPassed();
      var made = collector.kept();
      session.turns.execute(
          () -> {
            session.dispatcher.issue(ticket);
            session.committer.accept(ticket, made);
          });
    }
  }
}
