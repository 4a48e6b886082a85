package dev.suvanto.engine.journal;

import static dev.suvanto.engine.journal.Host.await;
import static dev.suvanto.engine.journal.Host.tagged;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.JournalQueries;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.japi.function.Function;
import org.apache.pekko.persistence.query.Offset;
import org.apache.pekko.projection.ProjectionBehavior;
import org.apache.pekko.projection.ProjectionId;
import org.apache.pekko.projection.eventsourced.javadsl.EventSourcedProvider;
import org.apache.pekko.projection.javadsl.SourceProvider;
import org.apache.pekko.projection.jdbc.JdbcSession;
import org.apache.pekko.projection.jdbc.javadsl.JdbcHandler;
import org.apache.pekko.projection.jdbc.javadsl.JdbcProjection;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pekko Projection, exactly once into a database, with the offset table that it makes itself. */
class ProjectionTest {
  private static final String URL = "jdbc:h2:mem:projections";
  private static final String SETTINGS =
      """
      pekko.projection.jdbc.dialect = h2-dialect
      pekko.projection.jdbc.blocking-jdbc-dispatcher.thread-pool-executor.fixed-pool-size = 2
      pekko.projection.restart-backoff { min-backoff = 10ms, max-backoff = 10ms }
      """;

  private final List<String> persisted = new ArrayList<>();
  private final AtomicInteger handled = new AtomicInteger();

  private record Session(Connection connection) implements JdbcSession {
    static Session open() {
      try {
        var connection = DriverManager.getConnection(URL);
        connection.setAutoCommit(false);
        return new Session(connection);
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public <R> R withConnection(Function<Connection, R> use) throws Exception {
      return use.apply(connection);
    }

    @Override
    public void commit() throws SQLException {
      connection.commit();
    }

    @Override
    public void rollback() throws SQLException {
      connection.rollback();
    }

    @Override
    public void close() throws SQLException {
      connection.close();
    }
  }

  @Test
  void projectionsResumeAfterFailuresAndARestartWithNoRepeat(@TempDir Path directory)
      throws SQLException {
    try (var database = DriverManager.getConnection(URL);
        var statement = database.createStatement()) {
      statement.execute("create table seen (projection varchar, event varchar)");
      for (int life = 0; life < 2; life++) {
        try (var host = new Host(directory, SETTINGS)) {
          persist(host, 2 * life + 1);
          var system = Adapter.toTyped(host.system);
          await(JdbcProjection.createTablesIfNotExists(Session::open, system));
          project(
              host,
              "tag",
              "all",
              EventSourcedProvider.eventsByTag(system, JournalQueries.ID, "t"),
              e -> e.event());
          for (var range : EventSourcedProvider.sliceRanges(system, JournalQueries.ID, 2)) {
            var source =
                EventSourcedProvider.eventsBySlices(
                    system, JournalQueries.ID, "Order", range.first(), range.second());
            project(host, "slice", range.toString(), source, e -> e.event());
          }
          persist(host, 2 * life + 2);

          for (var name : List.of("tag", "slice")) {
            Awaitility.await()
                .atMost(Host.PATIENCE)
                .until(() -> seen(database, name).containsAll(persisted));
            assertThat(seen(database, name)).containsExactlyInAnyOrderElementsOf(persisted);
          }
        }
      }
    }
    assertThat(handled.get()).isGreaterThan(2 * persisted.size());
  }

  private void persist(Host host, long sequenceNr) {
    for (int i = 0; i < 15; i++) {
      var event = i + "/" + sequenceNr;
      host.persist("Order|" + i * 7919, sequenceNr, tagged(event, "t"));
      persisted.add(event);
    }
  }

  private <E> void project(
      Host host,
      String name,
      String key,
      SourceProvider<Offset, E> source,
      Function<E, Object> event) {
    ActorSystem<?> system = Adapter.toTyped(host.system);
    var handler =
        new JdbcHandler<E, Session>() {
          @Override
          public void process(Session session, E envelope) throws Exception {
            try (var insert =
                session.connection.prepareStatement("insert into seen values (?, ?)")) {
              insert.setString(1, name);
              insert.setObject(2, event.apply(envelope));
              insert.execute();
            }
            if (handled.incrementAndGet() % 17 == 0) {
              throw new SQLException("The handler fails now and then");
            }
          }
        };
    var projection =
        JdbcProjection.exactlyOnce(
            ProjectionId.of(name, key), source, Session::open, () -> handler, system);
    Adapter.spawnAnonymous(host.system, ProjectionBehavior.create(projection));
  }

  private static List<String> seen(Connection database, String projection) throws SQLException {
    var events = new ArrayList<String>();
    try (var select = database.prepareStatement("select event from seen where projection = ?")) {
      select.setString(1, projection);
      for (var rows = select.executeQuery(); rows.next(); ) {
        events.add(rows.getString(1));
      }
    }
    return events;
  }
}
