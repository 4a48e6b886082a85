package dev.suvanto.samples.manual;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.mirror.Mirror;
import dev.suvanto.mirror.Mirroring;
import dev.suvanto.sql.Capture;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.Database;
import java.nio.file.Path;
import java.util.concurrent.CompletionStage;

/** What the manual quotes that needs other nodes or a database, and so is only compiled. */
final class Outside {
  private Outside() {}

  static Suvanto foundACluster() {
    var settings =
        """
        suvanto.cluster {
          address = "127.0.0.1:7355"
          seeds = ["127.0.0.1:7355", "127.0.0.1:7356", "127.0.0.1:7357"]
          found = on    # on one node only
        }
        """;
    Suvanto engine = Suvanto.open(Path.of("data"), ConfigFactory.parseString(settings));
    return engine;
  }

  static CompletionStage<Table<String, String>> captureATable(Suvanto engine, String url) {
    Capture capture = Capture.of(Database.at(url), "public.orders", "orders").partitions(8);
    Connector connector = engine.run(capture);
    Table<String, String> orders = engine.table(capture.spec());
    return connector.caughtUp().thenCompose(done -> orders.ready());
  }

  static void mirrorTopics(Suvanto engine) {
    Mirroring mirror = engine.run(Mirror.from("east1:9092", "orders", "stock.*").named("east"));
    mirror.caughtUp().thenRun(() -> System.out.println(mirror.status()));
  }
}
