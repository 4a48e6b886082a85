package dev.suvanto.tests.journal;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Journal;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.Backups;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.persistence.AbstractPersistentActor;
import org.apache.pekko.persistence.SaveSnapshotSuccess;
import org.apache.pekko.persistence.SnapshotOffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Entities and a pipeline on their events are backed up in full flight, and go on from there. */
class BackupTest {
  private static final List<String> NAMES = List.of("ada", "bob", "eve");
  private static final TopicSpec<String, Long> SUMS =
      TopicSpec.of("sums", Codec.utf8(), Codec.int64()).compacted();

  /** Persists 1, 2, 3 and so on, and answers with the sum of those that it has. */
  private static final class Counter extends AbstractPersistentActor {
    private long sum;

    @Override
    public String persistenceId() {
      return "Counter|" + getSelf().path().name();
    }

    @Override
    public Receive createReceiveRecover() {
      return receiveBuilder()
          .match(SnapshotOffer.class, offer -> sum = (Long) offer.snapshot())
          .match(Long.class, number -> sum += number)
          .build();
    }

    @Override
    public Receive createReceive() {
      return receiveBuilder()
          .match(String.class, next -> persist(lastSequenceNr() + 1, this::onPersisted))
          .match(SaveSnapshotSuccess.class, saved -> {})
          .build();
    }

    private void onPersisted(Long number) {
      sum += number;
      if (number % 7 == 0) {
        saveSnapshot(sum);
      }
      getSender().tell(List.of(number, sum), getSelf());
    }
  }

  @TempDir Path folder;

  private volatile boolean counting = true;

  @Test
  void eachEventIsThereOnceForItsEntityAndForThePipeline() {
    var backups = folder.resolve("backups");
    long[] before = {0};
    within(
        folder.resolve("data"),
        system -> {
          var engine = Suvanto.get(system);
          var counters = NAMES.stream().map(name -> counter(system, name)).toList();
          counters.forEach(counter -> await(count(counter)));
          var job = sum(system);
          var load = counters.stream().map(this::keepCounting).toList();
          await(job.caughtUp());
          await(engine.admin().backup(backups));
          await(job.caughtUp());
          await(engine.admin().compact("__journal.Counter"));
          before[0] = (Long) await(count(counters.get(0))).get(0);
          await(engine.admin().backup(backups));
          counting = false;
          load.forEach(BackupTest::await);
        });

    Backups.restore(backups, folder.resolve("restored"));

    within(
        folder.resolve("restored"),
        system -> {
          var answers = NAMES.stream().map(name -> await(count(counter(system, name)))).toList();
          await(sum(system).caughtUp());
          var sums = await(Suvanto.get(system).table(SUMS).ready());
          assertThat((Long) answers.get(0).get(0)).isGreaterThan(before[0]);
          for (int i = 0; i < NAMES.size(); i++) {
            long last = (Long) answers.get(i).get(0);
            assertThat(answers.get(i).get(1)).isEqualTo(last * (last + 1) / 2);
            assertThat(sums.get(NAMES.get(i))).contains(last * (last + 1) / 2);
          }
        });
  }

  private static Job sum(ActorSystem system) {
    return Suvanto.get(system)
        .run(
            Pipeline.named("sums")
                .from(Journal.topic(system, "Counter", Long.class))
                .groupByKey()
                .aggregate("sum", () -> 0L, Long::sum)
                .to(SUMS));
  }

  private CompletionStage<?> keepCounting(ActorRef counter) {
    return counting
        ? count(counter).thenComposeAsync(counted -> keepCounting(counter))
        : CompletableFuture.completedStage(true);
  }

  private static CompletionStage<List<?>> count(ActorRef counter) {
    return Patterns.ask(counter, "next", Duration.ofMinutes(1)).thenApply(both -> (List<?>) both);
  }

  private static ActorRef counter(ActorSystem system, String name) {
    return system.actorOf(Props.create(Counter.class, Counter::new), name);
  }

  private static void within(Path directory, Consumer<ActorSystem> life) {
    var settings =
        """
        pekko.persistence.journal.plugin = suvanto.journal
        pekko.persistence.snapshot-store.plugin = suvanto.snapshot-store
        pekko.loglevel = warning
        suvanto.directory = "%s"
        suvanto.journal { partitions = 2, checkpoint-after = 2000 }
        """
            .formatted(directory);
    var system =
        ActorSystem.create("sums", ConfigFactory.load(ConfigFactory.parseString(settings)));
    try {
      life.accept(system);
    } finally {
      system.terminate();
      await(system.getWhenTerminated());
    }
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(1, TimeUnit.MINUTES).join();
  }
}
