package dev.suvanto.sql.capture;

import static dev.suvanto.sql.capture.Source.await;
import static dev.suvanto.sql.capture.Source.contents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Suvanto;
import dev.suvanto.admin.Backups;
import dev.suvanto.sql.Capture;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("integration")
class CaptureAfterRestoreTest {
  @Test
  void itStopsAtTheGapAndIsBegunAnewWithoutHarmToTheOriginal(@TempDir Path root)
      throws IOException, SQLException {
    try (var db = new Source();
        var original = Suvanto.open(root.resolve("data"), Source.QUICK)) {
      db.run("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1), (2)");
      var capture = db.capture("items").once();
      await(original.run(capture).done());
      await(original.admin().backup(root.resolve("backups")));
      db.run("UPDATE items SET id = 3 WHERE id = 1");
      await(original.run(capture).done());
      Backups.restore(root.resolve("backups"), root.resolve("restored"));
      db.run("INSERT INTO items VALUES (4)");

      try (var restored = Suvanto.open(root.resolve("restored"), Source.QUICK)) {
        assertThatThrownBy(() -> await(restored.run(capture).done()))
            .hasMessageContaining("To accept the gap");
        await(Capture.remove(restored, db.database, "items"));
        await(restored.run(capture).done());
        assertThat(contents(restored, capture)).isEqualTo(db.rows("items"));
      }
      await(original.run(capture).done());
      assertThat(contents(original, capture)).isEqualTo(db.rows("items"));
    }
  }
}
