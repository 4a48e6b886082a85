package dev.suvanto.bench.limit;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Suvanto;
import dev.suvanto.bench.harness.Host;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.persistence.AbstractPersistentActor;
import org.apache.pekko.persistence.RecoveryCompleted;

/** A journal of a million entities, after a restart. Each entity's events lie far apart. */
public final class ManyEntities {
  private static final int ENTITIES = 1_000_000;
  private static final int FEW = 10_000;
  private static final int EVENTS_EACH = 2;
  private static final int AT_ONCE = 1_000;
  private static final int RECOVERIES = 2_000;
  private static final int WARM_UPS = 5;

  private ManyEntities() {}

  /** How many times as long a recovery takes among a million entities as among ten thousand. */
  public static double recovery(Method method) throws Exception {
    return microsEach(method, method.scaled(ENTITIES)) / microsEach(method, method.scaled(FEW));
  }

  private static double microsEach(Method method, int entities) throws Exception {
    var directory = method.newDirectory();
    fill(directory, entities);
    try (var host = Host.onSuvanto(directory)) {
      await(Suvanto.get(host.system()).ready());
      long before = Heap.liveBytes();
      long first = System.nanoTime();
      await(visit(host, 0, EVENTS_EACH, false));
      double firstMs = Sample.millisSince(first).value();
      var random = new SplittableRandom(1);
      int count = method.scaled(RECOVERIES);
      double micros =
          method.median(
              WARM_UPS,
              () -> {
                long start = System.nanoTime();
                random
                    .ints(count, 0, entities)
                    .forEach(id -> await(visit(host, id, EVENTS_EACH, false)));
                long nanos = System.nanoTime() - start;
                return new Sample(nanos / 1e3 / count, nanos);
              });
      method
          .progress()
          .printf(
              "%,d entities: the first recovery takes %,.0f ms, later ones %,.0f us, and the heap grows by %,d MB%n",
              entities, firstMs, micros, (Heap.liveBytes() - before) >> 20);
      return micros;
    }
  }

  private static void fill(Path directory, int entities) {
    try (var host = Host.onSuvanto(directory)) {
      for (int stored = 0; stored < EVENTS_EACH; stored++) {
        var visits = new ArrayDeque<CompletionStage<Void>>();
        for (int id = 0; id < entities; id++) {
          visits.add(visit(host, id, stored, true));
          if (visits.size() == AT_ONCE) {
            await(visits.remove());
          }
        }
        visits.forEach(visit -> await(visit));
      }
    }
  }

  /** Starts an entity, which checks what it recovers, may add an event, and stops. */
  private static CompletionStage<Void> visit(Host host, int id, int stored, boolean adds) {
    var recovered = new CompletableFuture<Integer>();
    host.system().actorOf(Props.create(Visitor.class, () -> new Visitor(id, adds, recovered)));
    return recovered.thenAccept(
        events -> Method.check("The events of entity " + id, events, stored));
  }

  private static final class Visitor extends AbstractPersistentActor {
    private final int id;
    private final boolean adds;
    private final CompletableFuture<Integer> done;
    private int events;

    Visitor(int id, boolean adds, CompletableFuture<Integer> done) {
      this.id = id;
      this.adds = adds;
      this.done = done;
    }

    @Override
    public String persistenceId() {
      return "Visitor|" + id;
    }

    @Override
    public Receive createReceiveRecover() {
      return receiveBuilder()
          .match(byte[].class, event -> events += ByteBuffer.wrap(event).getInt() == id ? 1 : 0)
          .match(RecoveryCompleted.class, completed -> onRecovered())
          .build();
    }

    @Override
    public Receive createReceive() {
      return receiveBuilder().build();
    }

    @Override
    public void postStop() throws Exception {
      super.postStop();
      done.completeExceptionally(new IllegalStateException(persistenceId() + " has failed"));
    }

    private void onRecovered() {
      if (adds) {
        persist(ByteBuffer.allocate(Records.VALUE_BYTES).putInt(id).array(), event -> finish());
      } else {
        finish();
      }
    }

    private void finish() {
      done.complete(events);
      getContext().stop(getSelf());
    }
  }
}
