package dev.suvanto.actors.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class UserFutureTest {
  private final UserFuture<String> future = new UserFuture<>();

  private void step() {
    future.complete(Thread.currentThread().getName());
  }

  @Test
  void aBlockedThreadTakesTheStepAndOtherWaitersLearnOfIt() throws Exception {
    var first = blocked("first", future::join);
    var second = blocked("second", future::get);

    assertThat(future.offerToWaiter(this::step)).isTrue();

    assertThat(first.get()).isEqualTo("first");
    assertThat(second.get()).isEqualTo("first");
  }

  @Test
  void aThreadThatHasTimedOutTakesNoStep() {
    assertThatThrownBy(() -> future.get(1, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);

    assertThat(future.offerToWaiter(this::step)).isFalse();
    assertThat(future).isNotDone();
  }

  @Test
  void anInterruptedThreadTakesNoStep() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(future::get).isInstanceOf(InterruptedException.class);

    assertThat(future.offerToWaiter(this::step)).isFalse();
  }

  @Test
  void cancellingWakesABlockedThread() {
    var waiting = blocked("waiting", future::join);

    future.cancel(false);

    assertThatThrownBy(waiting::get).hasCauseInstanceOf(CancellationException.class);
  }

  private static FutureTask<String> blocked(String name, Callable<String> wait) {
    var task = new FutureTask<>(wait);
    var thread = new Thread(task, name);
    thread.start();
    Awaitility.await().until(() -> thread.getState() == Thread.State.WAITING);
    return task;
  }
}
