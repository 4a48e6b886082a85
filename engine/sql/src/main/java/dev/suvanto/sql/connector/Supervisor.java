package dev.suvanto.sql.connector;

import dev.suvanto.Suvanto;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.connector.Supervision;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.ConnectorStatus;
import dev.suvanto.sql.ConnectorStatus.State;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.connection.SqlFailures;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.LongAdder;

/** Runs one {@link Life} of a connector after another, and keeps it listed. Thread-safe. */
public final class Supervisor implements Connector {
  /** What this instance is doing, and why. */
  record Condition(State state, Optional<String> problem) {
    static Condition of(Supervision.Condition supervised) {
      return new Condition(State.valueOf(supervised.phase().name()), supervised.problem());
    }
  }

  private record Lives(Registry registry, Identity identity, Database database, Life.Factory lives)
      implements Supervision.Subject<Life> {
    @Override
    public CompletionStage<?> admit() {
      return registry.admit(identity);
    }

    @Override
    public Life begin(LongAdder records) {
      try {
        return lives.begin(records);
      } catch (SQLException e) {
        throw SqlFailures.explain(database, e);
      }
    }

    @Override
    public void note(Supervision.Condition condition) {
      registry.note(identity, Condition.of(condition));
    }
  }

  final Identity identity;
  final Supervision<Life> supervision;

  private final Registry registry;

  private Supervisor(
      Suvanto engine, Identity identity, Database database, boolean once, Life.Factory lives) {
    var context = ((Engine) engine).context();
    var settings = SqlSettings.of(context.config());
    this.identity = identity;
    registry = Registry.of(engine);
    supervision =
        new Supervision<>(
            context,
            "Connector '" + identity.name() + "'",
            new Supervision.Waits(
                settings.firstWait(), settings.longestWait(), settings.patience()),
            once,
            new Lives(registry, identity, database, lives));
  }

  /**
   * Starts a connector without waiting.
   *
   * @param once whether somebody waits for its end, so that it must not try for ever
   */
  public static Connector start(
      Suvanto engine, Identity identity, Database database, boolean once, Life.Factory lives) {
    var supervisor = new Supervisor(engine, identity, database, once, lives);
    supervisor.registry.add(supervisor);
    supervisor.supervision.start();
    return supervisor;
  }

  @Override
  public String name() {
    return identity.name();
  }

  @Override
  public CompletionStage<Void> started() {
    return supervision.started();
  }

  @Override
  public CompletionStage<Void> caughtUp() {
    return supervision.caughtUp();
  }

  @Override
  public CompletionStage<ConnectorStatus> status() {
    return registry.status(this);
  }

  @Override
  public void resume() {
    supervision.running().ifPresent(Life::resume);
  }

  @Override
  public CompletionStage<Void> stop() {
    return supervision.stop();
  }

  @Override
  public CompletionStage<Void> done() {
    return supervision.done();
  }

  boolean hasEnded() {
    return condition().state().hasEnded();
  }

  Condition condition() {
    return Condition.of(supervision.condition());
  }

  OptionalLong lag() {
    return supervision.running().map(Life::lag).orElse(OptionalLong.empty());
  }

  long records() {
    return supervision.records();
  }
}
