package dev.suvanto.mirror.run;

import dev.suvanto.Suvanto;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.connector.Members;
import dev.suvanto.engine.connector.Supervision;
import dev.suvanto.engine.metrics.EngineMetrics;
import dev.suvanto.engine.metrics.Sheet;
import dev.suvanto.metrics.Metric;
import dev.suvanto.mirror.MirrorStatus;
import dev.suvanto.mirror.MirrorStatus.State;
import dev.suvanto.mirror.Mirroring;
import dev.suvanto.mirror.copy.MirrorSettings;
import dev.suvanto.mirror.copy.Order;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;

/** Runs one {@link Tenure} after another. Thread-safe. */
public final class SupervisedMirror implements Mirroring {
  /** The instance that was last started on an engine under each name. */
  private record Started(Map<String, Mirroring> byName) {
    static Started on(Suvanto engine) {
      return ((Engine) engine).context().part(Started.class, first -> measured(engine));
    }

    private static Started measured(Suvanto engine) {
      var started = new Started(new ConcurrentSkipListMap<>());
      EngineMetrics.of(engine)
          .add(sheet -> started.byName.values().forEach(each -> report(each.status(), sheet)));
      return started;
    }

    private static void report(MirrorStatus status, Sheet sheet) {
      sheet.state(Metric.MIRROR_STATE, status.state(), status.name());
      sheet.put(Metric.MIRROR_RECORDS, (double) status.records(), status.name());
      status.lag().ifPresent(lag -> sheet.put(Metric.MIRROR_LAG, (double) lag, status.name()));
    }
  }

  private record Tenures(EngineContext engine, Order order) implements Supervision.Subject<Tenure> {
    @Override
    public CompletionStage<?> admit() {
      return engine.node().catalog().ensureInternal(order.ledger());
    }

    @Override
    public Tenure begin(LongAdder records) {
      return new Tenure(engine, order, records).join();
    }

    @Override
    public void note(Supervision.Condition condition) {
      if (condition.phase() != Supervision.Phase.RUNNING) {
        new Listings(engine)
            .halted(order, State.valueOf(condition.phase().name()), condition.problem());
      }
    }
  }

  final Supervision<Tenure> supervision;

  private final Order order;

  private SupervisedMirror(EngineContext engine, Order order) {
    this.order = order;
    supervision =
        new Supervision<>(
            engine,
            "Mirror '" + order.name() + "'",
            MirrorSettings.of(engine.config()).waits(),
            order.once(),
            new Tenures(engine, order));
  }

  public static Mirroring start(Suvanto engine, Order order) {
    var context = ((Engine) engine).context();
    var mirror = new SupervisedMirror(context, order);
    Started.on(engine).byName().put(order.name(), mirror);
    mirror.supervision.start();
    return mirror;
  }

  public static List<Mirroring> on(Suvanto engine) {
    return List.copyOf(Started.on(engine).byName().values());
  }

  public static CompletionStage<List<MirrorStatus>> list(Suvanto engine) {
    var context = ((Engine) engine).context();
    return context.toUser(
        new Listings(context).upToDate().thenCompose(current -> statusOfAll(engine, context)));
  }

  private static CompletionStage<List<MirrorStatus>> statusOfAll(
      Suvanto engine, EngineContext context) {
    var names = new TreeSet<>(new Listings(context).names());
    names.addAll(Started.on(engine).byName().keySet());
    return Results.all(
        names.stream()
            .map(
                name ->
                    Members.group(engine.admin(), Order.groupOf(name))
                        .thenApply(group -> status(engine, name, Members.count(group) > 0))));
  }

  /** This node's instance knows best, unless the work lies with another. */
  private static MirrorStatus status(Suvanto engine, String name, boolean hasMembers) {
    var own = Optional.ofNullable(Started.on(engine).byName().get(name)).map(Mirroring::status);
    long records = own.map(MirrorStatus::records).orElse(0L);
    return own.filter(
            status ->
                switch (status.state()) {
                  case RUNNING, RETRYING -> true;
                  case FAILED -> !hasMembers;
                  case STARTING, STANDBY, STOPPED -> false;
                })
        .or(() -> new Listings(((Engine) engine).context()).status(name, hasMembers, records))
        .or(() -> own)
        .orElseThrow();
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
  public MirrorStatus status() {
    var condition = supervision.condition();
    var tenure = supervision.running();
    var gauge = tenure.flatMap(Tenure::gauge);
    var state = State.valueOf(condition.phase().name());
    if (state == State.RUNNING && gauge.isEmpty()) {
      state = tenure.filter(Tenure::isOwner).isPresent() ? State.STARTING : State.STANDBY;
    }
    return new MirrorStatus(
        order.name(),
        order.from(),
        state,
        gauge.map(Tenure.Gauge::partitions).orElse(0),
        gauge.map(known -> OptionalLong.of(known.lag())).orElse(OptionalLong.empty()),
        supervision.records(),
        condition.problem());
  }

  @Override
  public CompletionStage<Void> stop() {
    return supervision.stop();
  }

  @Override
  public CompletionStage<Void> done() {
    return supervision.done();
  }
}
