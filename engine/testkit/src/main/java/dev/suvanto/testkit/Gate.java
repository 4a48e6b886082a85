package dev.suvanto.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** Lets a simulated process take its steps, or holds them back as {@code SIGSTOP} would. */
final class Gate implements Executor {
  private final Executor later;
  private final List<Runnable> held = new ArrayList<>();
  private boolean shut;

  /** Held steps go on through {@code later}, and so in the seed's order. */
  Gate(Executor later) {
    this.later = later;
  }

  @Override
  public void execute(Runnable step) {
    if (shut) {
      held.add(step);
    } else {
      step.run();
    }
  }

  boolean isShut() {
    return shut;
  }

  void shut() {
    shut = true;
  }

  void open() {
    shut = false;
    held.forEach(step -> later.execute(() -> execute(step)));
    held.clear();
  }
}
