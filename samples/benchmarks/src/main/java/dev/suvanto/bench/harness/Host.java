package dev.suvanto.bench.harness;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.nio.file.Path;
import java.util.Map;
import org.apache.pekko.actor.ActorSystem;

/** An application's ActorSystem, with a journal. */
public record Host(ActorSystem system) implements AutoCloseable {
  public Host(Config settings) {
    this(
        ActorSystem.create(
            "bench",
            settings
                .withFallback(
                    ConfigFactory.parseString(
                        "pekko.loglevel = error, pekko.stdout-loglevel = off"))
                .withFallback(ConfigFactory.load())));
  }

  public static Host onSuvanto(Path directory) {
    return new Host(
        ConfigFactory.parseMap(
            Map.of(
                "pekko.persistence.journal.plugin",
                "suvanto.journal",
                "suvanto.directory",
                directory.toString())));
  }

  @Override
  public void close() {
    system.terminate();
    SuvantoSide.await(system.getWhenTerminated());
  }
}
