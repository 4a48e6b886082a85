package dev.suvanto.sql.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Outgoing;
import dev.suvanto.testkit.RealEngine;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The database is ahead of a restored log, in which new records take the offsets that it holds. */
class SinkAfterRestoreTest extends SinkFixture {
  private final RealEngine real = RealEngine.start();
  private int sent;

  @TempDir Path backups;

  @BeforeEach
  void createTable() {
    sql("CREATE TABLE t (n int)");
  }

  @AfterEach
  void stop() {
    real.close();
  }

  @Test
  void nothingIsSkippedAfterARestoreOrAfterASecondOfTheSameBackup() {
    store(0, 5);
    backUp();
    store(0, 5);

    real.restore(backups);
    store(0, 8);
    assertNumbersOnceEach(sent);

    real.advance(Duration.ofMinutes(1));
    real.restore(backups);
    store(0, 11);
    assertNumbersOnceEach(sent);
  }

  @Test
  void nothingIsSkippedWhenARestoreOfARestoreIsGivenUpForTheFirstBackup(@TempDir Path later) {
    store(0, 5);
    backUp();
    real.restore(backups);
    real.advance(Duration.ofMinutes(1));
    real.await(real.engine().admin().backup(later));

    real.advance(Duration.ofMinutes(1));
    real.restore(later);
    store(0, 5);
    real.advance(Duration.ofMinutes(1));
    real.restore(backups);
    store(0, 8);

    assertNumbersOnceEach(sent);
  }

  @Test
  void nothingIsSkippedInAPartitionThatIsAddedAgain() {
    store(0, 5);
    backUp();
    real.await(real.engine().admin().addPartitions(EVENTS.name(), 2, true));
    store(1, 5);

    real.restore(backups);
    real.await(real.engine().admin().addPartitions(EVENTS.name(), 2, true));
    store(1, 8);

    assertNumbersOnceEach(sent);
  }

  @Test
  void nothingIsSkippedInATopicThatIsMadeAgain() {
    backUp();
    store(0, 5);

    assertThat(real.restore(backups).topics()).isZero();
    store(0, 8);

    assertNumbersOnceEach(sent);
  }

  private void backUp() {
    real.await(real.engine().admin().backup(backups));
  }

  /** Sends the next numbers, and then runs the sink. */
  private void store(int partition, int count) {
    var topic = real.engine().topic(EVENTS);
    for (int i = 0; i < count; i++) {
      real.await(topic.send(Outgoing.of("k", "{\"n\":" + sent++ + "}").toPartition(partition)));
    }
    real.await(real.engine().run(sink().once()).done());
  }
}
