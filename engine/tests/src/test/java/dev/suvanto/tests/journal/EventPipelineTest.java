package dev.suvanto.tests.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Journal;
import dev.suvanto.OnError;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.persistence.AbstractPersistentActor;
import org.apache.pekko.persistence.DeleteMessagesSuccess;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pipeline on the events of real entities, among which lie the journal's own notes. */
class EventPipelineTest {
  private static final TopicSpec<String, String> CONTENTS =
      TopicSpec.of("contents", Codec.utf8(), Codec.utf8()).compacted();

  /** Persists each text, and takes a number as the order to delete up to it. */
  private static final class Cart extends AbstractPersistentActor {
    private ActorRef deleter = ActorRef.noSender();

    @Override
    public String persistenceId() {
      return "Cart|" + getSelf().path().name();
    }

    @Override
    public Receive createReceiveRecover() {
      return receiveBuilder().matchAny(event -> {}).build();
    }

    @Override
    public Receive createReceive() {
      return receiveBuilder()
          .match(String.class, item -> persist(item, done -> getSender().tell(done, getSelf())))
          .match(
              Long.class,
              number -> {
                deleter = getSender();
                deleteMessages(number);
              })
          .match(DeleteMessagesSuccess.class, done -> deleter.tell(done, getSelf()))
          .build();
    }
  }

  private ActorSystem system;

  @BeforeEach
  void start(@TempDir Path directory) {
    var settings =
        """
        pekko.persistence.journal.plugin = suvanto.journal
        pekko.persistence.snapshot-store.plugin = suvanto.snapshot-store
        pekko.loglevel = warning
        suvanto.directory = "%s"
        suvanto.journal { partitions = 2, checkpoint-after = 1 }
        """
            .formatted(directory);
    system = ActorSystem.create("shop", ConfigFactory.load(ConfigFactory.parseString(settings)));
  }

  @AfterEach
  void stop() {
    system.terminate();
    await(system.getWhenTerminated());
  }

  @Test
  void itSeesEachEventOnceThroughARestartAndAPurge() {
    var engine = Suvanto.get(system);
    var ada = system.actorOf(Props.create(Cart.class, Cart::new), "ada");
    var bob = system.actorOf(Props.create(Cart.class, Cart::new), "bob");
    tell(ada, "a", "b");
    tell(bob, "x");
    catchUp(engine);

    tell(ada, "c", "d", 1L);
    tell(bob, "y", "z");
    await(engine.admin().compact("__journal.Cart"));
    catchUp(engine);

    var contents = await(engine.table(CONTENTS).ready());
    assertThat(contents.get("ada")).contains("abcd");
    assertThat(contents.get("bob")).contains("xyz");
  }

  @Test
  void aTaskThatWritesToAJournalFailsAndDoesNotRetryForEver() {
    var engine = Suvanto.get(system);
    await(engine.topic(CONTENTS).send("ada", "a"));
    var pipeline = Pipeline.named("forger").options(o -> o.onError(OnError.fail().retries(0)));

    var job = engine.run(pipeline.from(CONTENTS).to(Journal.topic(system, "Cart", String.class)));

    assertThatThrownBy(() -> await(job.done())).hasMessageContaining("only its entities write");
  }

  private void catchUp(Suvanto engine) {
    var job =
        engine.run(
            Pipeline.named("carts")
                .from(Journal.topic(system, "Cart", String.class))
                .groupByKey()
                .aggregate("items", () -> "", (all, item) -> all + item)
                .to(CONTENTS));
    await(job.caughtUp());
    await(job.stop());
  }

  private static void tell(ActorRef cart, Object... commands) {
    for (var command : commands) {
      await(Patterns.ask(cart, command, Duration.ofMinutes(1)));
    }
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(1, TimeUnit.MINUTES).join();
  }
}
