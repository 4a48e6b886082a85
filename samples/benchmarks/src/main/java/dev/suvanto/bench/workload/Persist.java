package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.await;
import static java.util.Objects.requireNonNull;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.bench.harness.Host;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import dev.suvanto.testkit.postgres.Postgres;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.persistence.jdbc.testkit.javadsl.SchemaUtils;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;

/**
 * A hundred event-sourced actors, each persisting one event when its last is durable. The peer is
 * pekko-persistence-jdbc on PostgreSQL, which forces each commit too.
 */
public record Persist(String name, double floor) implements Workload {
  private static final int ENTITIES = 100;
  private static final int EVENTS = 50_000;
  private static final int WARM_UPS = 20;
  private static final int CHECKED = 4;
  private static final String PEER =
      """
      pekko.persistence.journal.plugin = jdbc-journal
      jdbc-journal {
        plugin-dispatcher = pekko.actor.default-dispatcher
        write-response-global-order = off
        slick.profile = "slick.jdbc.PostgresProfile$"
        slick.db.url = "%s&reWriteBatchedInserts=true"
      }
      """;

  @Override
  public Unit unit() {
    return Unit.RECORDS_PER_SECOND;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    try (var host = Host.onSuvanto(method.newDirectory())) {
      return measure(method, host);
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    // The scratch directory is closed to other users, so the server's lies beside it.
    var disk = requireNonNull(method.scratch().toAbsolutePath().getParent());
    try (var postgres = Postgres.start(disk, "shared_buffers = 1GB", "max_wal_size = 8GB");
        var host = new Host(ConfigFactory.parseString(PEER.formatted(postgres.url())))) {
      await(SchemaUtils.createIfNotExists(host.system()));
      return measure(method, host);
    }
  }

  private static double measure(Method method, Host host) throws Exception {
    int each = method.scaled(EVENTS) / ENTITIES;
    var entities = spawn(host, ENTITIES);
    var rounds = new AtomicLong();
    double rate =
        method.median(
            WARM_UPS,
            () -> {
              long start = System.nanoTime();
              run(entities, each);
              rounds.incrementAndGet();
              return Sample.rate((long) each * ENTITIES, start);
            });
    entities.forEach(entity -> host.system().stop(Adapter.toClassic(entity)));
    long recovered = run(spawn(host, CHECKED), 0);
    Method.check(
        "The bytes recovered", recovered, rounds.get() * each * CHECKED * Records.VALUE_BYTES);
    return rate;
  }

  private static List<ActorRef<Run>> spawn(Host host, int count) {
    return IntStream.range(0, count)
        .mapToObj(id -> Adapter.spawnAnonymous(host.system(), Counter.create(id)))
        .toList();
  }

  /** Gives the sum of the entities' states afterwards. */
  private static long run(List<ActorRef<Run>> entities, int events) {
    var runs = new ArrayList<Run>();
    for (var entity : entities) {
      runs.add(new Run(events, new CompletableFuture<>()));
      entity.tell(runs.get(runs.size() - 1));
    }
    return runs.stream().mapToLong(run -> await(run.done.orTimeout(10, TimeUnit.MINUTES))).sum();
  }

  private record Run(int events, CompletableFuture<Long> done) {}

  /** Counts the bytes of its events. */
  private static final class Counter extends EventSourcedBehavior<Run, byte[], Long> {
    private final ActorRef<Run> self;
    private final SplittableRandom random;

    private Counter(int id, ActorRef<Run> self) {
      super(PersistenceId.of("Counter", Integer.toString(id)));
      this.self = self;
      random = new SplittableRandom(id);
    }

    static Behavior<Run> create(int id) {
      return Behaviors.setup(context -> new Counter(id, context.getSelf()));
    }

    @Override
    public Long emptyState() {
      return 0L;
    }

    @Override
    public CommandHandler<Run, byte[], Long> commandHandler() {
      return (bytes, run) -> {
        if (run.events == 0) {
          run.done.complete(bytes);
          return Effect().none();
        }
        var event = new byte[Records.VALUE_BYTES];
        random.nextBytes(event);
        return Effect().persist(event).thenRun(() -> self.tell(new Run(run.events - 1, run.done)));
      };
    }

    @Override
    public EventHandler<Long, byte[]> eventHandler() {
      return (bytes, event) -> bytes + event.length;
    }
  }
}
