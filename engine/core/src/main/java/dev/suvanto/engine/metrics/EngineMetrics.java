package dev.suvanto.engine.metrics;

import dev.suvanto.Suvanto;
import dev.suvanto.actors.cold.ColdStatus;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.metrics.Health;
import dev.suvanto.metrics.Metrics;
import dev.suvanto.metrics.Series;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** One engine's metrics. Nothing runs until somebody asks or binds a registry. */
public final class EngineMetrics implements Metrics {
  private static final long PROBE_INTERVAL_MS = 1_000;

  private final EngineContext context;
  private final MetricsSettings settings;
  private final Surveys surveys;
  private final Vitals vitals;
  private final List<Source> sources = new CopyOnWriteArrayList<>();
  private final Map<Object, BoundRegistry> bindings = new ConcurrentHashMap<>();
  private boolean ticking;
  private volatile boolean stopped;
  private volatile long nextProbeMs = Long.MIN_VALUE;

  private EngineMetrics(Engine engine) {
    context = engine.context();
    settings = MetricsSettings.of(context.config());
    surveys = new Surveys(context.stage().clock(), settings.patience().toMillis());
    vitals = new Vitals(engine);
    sources.add(vitals);
    sources.add(sheet -> NodeFigures.report(context, sheet));
    engine.whenStopped().thenRun(this::stop);
  }

  public static EngineMetrics of(Suvanto engine) {
    var own = (Engine) engine;
    return own.context().part(EngineMetrics.class, context -> new EngineMetrics(own));
  }

  /** Adds the figures of a module above core, until that is cancelled. */
  public Cancellable add(Source source) {
    sources.add(source);
    return () -> sources.remove(source);
  }

  @Override
  public Binding bindTo(MeterRegistry registry) {
    var binding =
        bindings.computeIfAbsent(
            registry,
            first -> new BoundRegistry(registry, settings.name(), () -> bindings.remove(registry)));
    if (stopped) {
      binding.close();
    } else {
      binding.follow(rows());
      context.node().started().whenComplete((started, failure) -> startTicking());
    }
    return binding;
  }

  @Override
  public CompletionStage<Void> refresh() {
    var over = new CompletableFuture<Void>();
    if (stopped) {
      return CompletableFuture.completedStage(null);
    }
    var timer = context.stage().clock().schedule(settings.patience(), () -> over.complete(null));
    surveys.askAll(this::report).thenRun(() -> over.complete(null));
    return context
        .toUser(over.thenRun(timer::cancel))
        .thenRun(this::updateBindings)
        .exceptionally(closed -> null);
  }

  @Override
  public List<Series> read() {
    return rows().stream()
        .map(row -> new Series(row.metric(), row.labels(), row.value().getAsDouble()))
        .toList();
  }

  @Override
  public Health health() {
    // So that a caller who never refreshes still learns that the disk has filled.
    long nowMs = context.stage().clock().monotonicMs();
    if (nowMs >= nextProbeMs) {
      nextProbeMs = nowMs + PROBE_INTERVAL_MS;
      surveys.askAll(vitals::surveyDisk);
    }
    return vitals.health();
  }

  @Override
  public Optional<String> coldTrouble() {
    return context.node().cold().flatMap(ColdStatus::trouble);
  }

  private void report(Sheet sheet) {
    if (stopped) {
      vitals.reportHealth(sheet);
    } else {
      sources.forEach(source -> source.report(sheet));
    }
  }

  private List<Sheet.Row> rows() {
    var sheet = new Sheet(surveys, false);
    report(sheet);
    surveys.retain(sheet.subjects());
    return sheet.rows(settings.maxSeries());
  }

  private void updateBindings() {
    if (!bindings.isEmpty()) {
      // Two rounds that overlap must not put the older one's figures last.
      synchronized (bindings) {
        var rows = rows();
        bindings.values().forEach(binding -> binding.follow(rows));
      }
    }
  }

  private synchronized void startTicking() {
    if (!ticking) {
      ticking = true;
      tickSoon();
    }
  }

  /** Among the handlers, since a registry's filters and listeners are users' code. */
  private void tickSoon() {
    context.stage().executor(Lane.HANDLER).execute(() -> refresh().thenRun(this::rest));
  }

  private synchronized void rest() {
    ticking = !bindings.isEmpty() && !stopped;
    if (ticking) {
      context.stage().clock().schedule(settings.interval(), this::tickSoon);
    }
  }

  private void stop() {
    stopped = true;
    bindings.values().forEach(Binding::close);
  }
}
