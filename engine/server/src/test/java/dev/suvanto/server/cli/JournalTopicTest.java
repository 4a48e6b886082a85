package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.persistence.AbstractPersistentActor;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JournalTopicTest {
  private static final class Cart extends AbstractPersistentActor {
    @Override
    public String persistenceId() {
      return "Cart|ada";
    }

    @Override
    public Receive createReceiveRecover() {
      return receiveBuilder().matchAny(event -> {}).build();
    }

    @Override
    public Receive createReceive() {
      return receiveBuilder()
          .matchAny(item -> persist(item, done -> getSender().tell(done, getSelf())))
          .build();
    }
  }

  @ParameterizedTest
  @EnumSource
  void eventsAreListedAndShownAsTheirSerializerWroteThem(Shell.Way way, @TempDir Path folder) {
    try (var shell = new Shell(folder, way)) {
      persist(shell.data(), List.of("apple", "{\"item\":\"bread\"}"));

      assertThat(shell.run("topic list").out()).contains("__journal.Cart");
      assertThat(shell.run("consume __journal.Cart --group g").lines())
          .hasSize(2)
          .first()
          .asString()
          .contains("\"value\":\"apple\"");
      assertThat(shell.run("table __journal.Cart").lines())
          .containsExactly("{\"key\":\"ada\",\"value\":{\"item\":\"bread\"}}");
      assertThat(shell.pipe("k,v\na,1\n", "produce __journal.Cart --format csv --key k").err())
          .contains("only its entities write");
    }
  }

  private static void persist(Path directory, List<String> items) {
    var settings =
        """
        pekko.persistence.journal.plugin = suvanto.journal
        pekko.persistence.snapshot-store.plugin = suvanto.snapshot-store
        pekko.loglevel = warning
        suvanto.directory = "%s"
        """
            .formatted(directory);
    var system =
        ActorSystem.create("shop", ConfigFactory.load(ConfigFactory.parseString(settings)));
    try {
      var cart = system.actorOf(Props.create(Cart.class, Cart::new));
      for (var item : items) {
        Patterns.ask(cart, item, Duration.ofMinutes(1)).toCompletableFuture().join();
      }
    } finally {
      system.terminate();
      system.getWhenTerminated().toCompletableFuture().join();
    }
  }
}
