package dev.suvanto.testkit;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Gives each test a {@link RealEngine} of its own, and removes it afterwards whatever happened.
 *
 * <p>A test, and its {@code @BeforeEach} and {@code @AfterEach} methods, may declare parameters of
 * the types {@link RealEngine}, {@link TestEngine}, {@link ActorTestKit} and {@link Suvanto}, which
 * is the life at the time of the call. Use it with {@code @ExtendWith}, or with
 * {@code @RegisterExtension} and {@link #get}.
 *
 * <p>A test of several nodes calls {@link #cluster}, or declares a {@link SimulatedCluster}, which
 * has three.
 */
public final class SuvantoExtension
    implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
  private static final ExtensionContext.Namespace OWN =
      ExtensionContext.Namespace.create(SuvantoExtension.class);
  private static final int USUAL_NODES = 3;

  private final Map<Class<?>, Function<RealEngine, Object>> parameters =
      Map.of(
          RealEngine.class,
          kit -> kit,
          TestEngine.class,
          kit -> kit,
          ActorTestKit.class,
          RealEngine::actors,
          Suvanto.class,
          RealEngine::engine,
          SimulatedCluster.class,
          kit -> clusterOf(kit, USUAL_NODES));

  private final Config settings;
  private final Map<RealEngine, SimulatedCluster> clusters = new ConcurrentHashMap<>();
  private final Map<RealEngine, Thread> running = new ConcurrentHashMap<>();

  public SuvantoExtension() {
    this(ConfigFactory.empty());
  }

  /** With settings for every test, which {@link EngineSettings} can override. */
  public SuvantoExtension(Config settings) {
    this.settings = settings;
  }

  /**
   * The running test's engine. If parallel tests share this extension, as through a static field,
   * ask on the test's own thread.
   */
  public RealEngine get() {
    var all = Map.copyOf(running);
    var mine =
        all.keySet().stream()
            .filter(kit -> all.size() == 1 || Thread.currentThread().equals(all.get(kit)))
            .toList();
    if (mine.size() != 1) {
      throw new IllegalStateException(
          "This thread has no test engine. One exists from @BeforeEach to @AfterEach; in parallel tests, take it as a parameter.");
    }
    return mine.get(0);
  }

  /**
   * The running test's cluster, which the first call starts with this many nodes. It has the test's
   * settings, and the seed {@code suvanto.testkit.seed}. Ask as for {@link #get}.
   */
  public SimulatedCluster cluster(int nodes) {
    return clusterOf(get(), nodes);
  }

  private SimulatedCluster clusterOf(RealEngine kit, int nodes) {
    var config = kit.actors().system().settings().config();
    return clusters.computeIfAbsent(
        kit,
        first ->
            SimulatedCluster.start(
                nodes, config.getLong("suvanto.testkit.seed"), config.withOnlyPath("suvanto")));
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    var kit = RealEngine.start(settingsOf(context));
    context.getStore(OWN).put(RealEngine.class, kit);
    running.put(kit, Thread.currentThread());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    var kit = context.getStore(OWN).remove(RealEngine.class, RealEngine.class);
    if (kit != null) {
      running.remove(kit);
      try (kit) {
        Optional.ofNullable(clusters.remove(kit)).ifPresent(SimulatedCluster::close);
      }
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameters.containsKey(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    var kit = context.getStore(OWN).get(RealEngine.class, RealEngine.class);
    if (kit == null) {
      throw new ParameterResolutionException(
          "Each test has an engine of its own, so there is none for %s. Take it in the test or in a @BeforeEach method."
              .formatted(parameter.getDeclaringExecutable().getName()));
    }
    return requireNonNull(parameters.get(parameter.getParameter().getType())).apply(kit);
  }

  private Config settingsOf(ExtensionContext context) {
    var outer = context.getParent().map(this::settingsOf).orElse(settings);
    return AnnotationSupport.findAnnotation(context.getElement(), EngineSettings.class)
        .map(own -> ConfigFactory.parseString(String.join("\n", own.value())).withFallback(outer))
        .orElse(outer);
  }
}
