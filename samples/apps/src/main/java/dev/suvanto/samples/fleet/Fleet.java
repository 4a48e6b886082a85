package dev.suvanto.samples.fleet;

import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.samples.Scratch;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.SqlSink;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import java.io.IOException;
import java.io.PrintStream;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.CompletionStage;

/**
 * Keeps two tables from vehicles' reports: a row for each vehicle, and a row for each time that one
 * was speeding. Its topics last for one run, so each run adds its own speeding to that table.
 */
public final class Fleet {
  private static final int LIMIT_KMH = 100;
  private static final int VEHICLE_COUNT = 5;
  private static final int REPORTS_EACH = 600;
  private static final Instant DEPARTURE = Instant.parse("2025-03-01T08:00:00Z");

  /** Sent once a second. */
  record Report(String vehicle, int kmh, Instant at) {}

  record Vehicle(double kilometres, int topKmh, long reports, Instant seenAt) {
    static final Vehicle UNSEEN = new Vehicle(0, 0, 0, Instant.EPOCH);

    Vehicle after(Report report) {
      return new Vehicle(
          kilometres + report.kmh() / 3600.0,
          Math.max(topKmh, report.kmh()),
          reports + 1,
          report.at());
    }
  }

  static final TopicSpec<String, Report> REPORTS =
      TopicSpec.of("reports", Codec.utf8(), Codec.kryo(Report.class)).partitions(4);
  static final TopicSpec<String, Vehicle> VEHICLES =
      TopicSpec.of("vehicles", Codec.utf8(), Codec.kryo(Vehicle.class)).compacted();
  static final TopicSpec<String, Report> SPEEDING =
      TopicSpec.of("speeding", Codec.utf8(), Codec.kryo(Report.class));

  private Fleet() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    if (arguments.length != 1) {
      System.err.println(
          "Usage: suvanto sample fleet 'jdbc:postgresql://HOST:PORT/NAME?user=USER'");
      System.err.println("It makes the tables fleet_vehicles and fleet_speeding there.");
      System.exit(2);
    }
    try (var scratch = Scratch.create();
        var engine = Suvanto.open(scratch.path())) {
      run(engine, Database.at(arguments[0]), System.out);
    }
  }

  static Pipeline pipeline() {
    var reports = Pipeline.named("fleet").from(REPORTS);
    reports.filter((vehicle, report) -> report.kmh() > LIMIT_KMH).to(SPEEDING);
    return reports
        .groupByKey()
        .aggregate("vehicles", () -> Vehicle.UNSEEN, Vehicle::after)
        .to(VEHICLES);
  }

  static void run(Suvanto engine, Database database, PrintStream out) throws SQLException {
    Job job = engine.run(pipeline());
    Connector vehicles =
        engine.run(
            SqlSink.of(VEHICLES, database).table("fleet_vehicles").upsertBy("id").createTable());
    Connector speeding =
        engine.run(SqlSink.of(SPEEDING, database).table("fleet_speeding").createTable());

    drive(engine.topic(REPORTS))
        .thenCompose(sent -> job.caughtUp())
        .thenCompose(computed -> vehicles.caughtUp())
        .thenCompose(stored -> speeding.caughtUp())
        .toCompletableFuture()
        .join();
    print(database, out);
  }

  /** Each vehicle speeds up from 60 to its own top speed, again and again. */
  private static CompletionStage<Void> drive(Topic<String, Report> reports) {
    for (int second = 0; second < REPORTS_EACH; second++) {
      for (int number = 1; number <= VEHICLE_COUNT; number++) {
        String id = "van-" + number;
        reports.send(
            id, new Report(id, 60 + second % (10 * number + 10), DEPARTURE.plusSeconds(second)));
      }
    }
    return reports.flush();
  }

  private static void print(Database database, PrintStream out) throws SQLException {
    String query =
        """
        SELECT id, kilometres, "topKmh", (SELECT count(*) FROM fleet_speeding WHERE vehicle = id)
        FROM fleet_vehicles ORDER BY id""";
    try (var connection = database.dataSource().getConnection();
        var statement = connection.createStatement();
        var row = statement.executeQuery(query)) {
      while (row.next()) {
        out.printf(
            Locale.ROOT,
            "%s drove %.2f km at up to %d km/h, and sped for %d s%n",
            row.getString(1),
            row.getDouble(2),
            row.getInt(3),
            row.getLong(4));
      }
    }
  }
}
