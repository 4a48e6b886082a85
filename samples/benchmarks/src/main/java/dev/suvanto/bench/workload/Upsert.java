package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.await;
import static java.util.Objects.requireNonNull;

import dev.suvanto.TopicSpec;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import dev.suvanto.codec.Codec;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.SqlSink;
import dev.suvanto.testkit.postgres.Postgres;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Upserts of distinct keys into PostgreSQL. The sink reads and parses them from a topic, and stores
 * its offsets too. The peer has them in memory, and commits rewritten JDBC batches of 500.
 *
 * @param present whether the table holds every key already
 */
public record Upsert(String name, double floor, boolean present) implements Workload {
  private static final int ROWS = 500_000;
  private static final int BATCH = 500;
  private static final int WARM_UPS = 2;

  private static final String UPSERT =
      "INSERT INTO target VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET payload = excluded.payload";

  private interface Writer {
    void write(String url) throws SQLException;
  }

  @Override
  public Unit unit() {
    return Unit.RECORDS_PER_SECOND;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    var payloads = payloads(method);
    var spec =
        TopicSpec.of("target", Codec.int64(), Codec.utf8()).partitions(SuvantoSide.PARTITIONS);
    try (var side = new SuvantoSide(method)) {
      var topic = side.engine().topic(spec);
      for (int id = 0; id < payloads.size(); id++) {
        if (id % BATCH == 0) {
          await(topic.whenWritable());
        }
        topic.send((long) id, "{\"payload\":\"" + payloads.get(id) + "\"}");
      }
      await(topic.flush());
      return measure(
          method,
          payloads.size(),
          url ->
              await(
                  side.engine()
                      .run(SqlSink.of(spec, Database.at(url)).upsertBy("id").once())
                      .done()));
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    var payloads = payloads(method);
    return measure(method, payloads.size(), url -> writeBatches(url, payloads));
  }

  private static void writeBatches(String url, List<String> payloads) throws SQLException {
    try (var connection = DriverManager.getConnection(url + "&reWriteBatchedInserts=true");
        var upsert = connection.prepareStatement(UPSERT)) {
      connection.setAutoCommit(false);
      for (int id = 0; id < payloads.size(); id++) {
        upsert.setLong(1, id);
        upsert.setString(2, payloads.get(id));
        upsert.addBatch();
        if ((id + 1) % BATCH == 0 || id + 1 == payloads.size()) {
          upsert.executeBatch();
          connection.commit();
        }
      }
    }
  }

  private double measure(Method method, int rows, Writer writer) throws Exception {
    // The scratch directory is closed to other users, so the server's lies beside it.
    var disk = requireNonNull(method.scratch().toAbsolutePath().getParent());
    try (var postgres =
            Postgres.start(disk, "shared_buffers = 1GB", "max_wal_size = 8GB", "autovacuum = off");
        var connection = DriverManager.getConnection(postgres.url());
        var sql = connection.createStatement()) {
      return method.median(
          WARM_UPS,
          () -> {
            sql.execute("DROP TABLE IF EXISTS target, suvanto_offsets");
            sql.execute("CREATE TABLE target (id bigint PRIMARY KEY, payload text)");
            if (present) {
              sql.execute(
                  "INSERT INTO target SELECT generate_series(0, " + (rows - 1) + "), 'old'");
            }
            sql.execute("CHECKPOINT");
            long start = System.nanoTime();
            writer.write(postgres.url());
            var sample = Sample.rate(rows, start);
            try (var total = sql.executeQuery("SELECT sum(length(payload)) FROM target")) {
              long stored = total.next() ? total.getLong(1) : 0;
              Method.check("The characters stored", stored, (long) rows * Records.VALUE_BYTES);
            }
            return sample;
          });
    }
  }

  private static List<String> payloads(Method method) {
    var random = new SplittableRandom(1);
    var bytes = new byte[Records.VALUE_BYTES / 2];
    var payloads = new ArrayList<String>();
    while (payloads.size() < method.scaled(ROWS)) {
      random.nextBytes(bytes);
      payloads.add(HexFormat.of().formatHex(bytes));
    }
    return payloads;
  }
}
