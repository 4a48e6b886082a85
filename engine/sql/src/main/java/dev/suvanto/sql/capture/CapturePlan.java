package dev.suvanto.sql.capture;

import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.Capture;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.connector.Identity;
import dev.suvanto.sql.connector.Supervisor;
import java.util.Optional;

/** The options of a {@link Capture}. */
public record CapturePlan(
    Database database, String table, TopicSpec<String, String> spec, boolean once) {
  public String name() {
    return nameFor(spec.name());
  }

  public Connector launch(Suvanto engine) {
    var identity = Identity.of(Optional.of(name()), "capture", spec.name(), table, database);
    return Supervisor.start(
        engine,
        identity,
        database,
        once,
        records -> new CaptureLife((Engine) engine, this, identity, records).start());
  }

  static String nameFor(String topic) {
    return "capture-" + topic;
  }
}
