package dev.suvanto.streams.task;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Address;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings work from any thread to an actor, for one stretch of its life. What comes after that
 * stretch has ended is dropped, so an answer never reaches a later attempt than the one that asked.
 */
public final class Turns implements Executor {
  private final Address<Runnable> actor;
  private final Consumer<Throwable> onFailure;
  private Runnable afterEach = () -> {};
  private boolean over;

  /** The consumer is told what the work throws, errors too, which must not end the JVM. */
  public Turns(Address<Runnable> actor, Consumer<Throwable> onFailure) {
    this.actor = actor;
    this.onFailure = onFailure;
  }

  @Override
  public void execute(Runnable work) {
    actor.tell(
        () -> {
          try {
            if (!over) {
              work.run();
            }
            if (!over) {
              afterEach.run();
            }
          } catch (Throwable failure) {
            onFailure.accept(failure);
          }
        });
  }

  /** Takes a turn with a stage's result. Its failure is trouble of the engine's. */
  public <T extends @Nullable Object> void after(CompletionStage<T> stage, Consumer<T> next) {
    stage.whenComplete(
        (result, failure) ->
            execute(
                () -> {
                  if (failure == null) {
                    next.accept(result);
                  } else {
                    throw new Interruption(Fault.unwrap(failure));
                  }
                }));
  }

  /** The failure of the stage behind what {@link #after} has thrown, or else the failure itself. */
  public static Throwable causeOf(Throwable failure) {
    return failure instanceof Interruption interruption ? interruption.reason : failure;
  }

  void afterEach(Runnable work) {
    afterEach = work;
  }

  /** For the actor's own thread. */
  public void end() {
    over = true;
  }
}
