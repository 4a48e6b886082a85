package dev.suvanto.samples.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Suvanto;
import dev.suvanto.sql.Database;
import dev.suvanto.testkit.postgres.Postgres;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("integration")
class FleetTest {
  @Test
  void theTablesHoldWhatTheVehiclesDid(@TempDir Path directory) throws Exception {
    var printed = new ByteArrayOutputStream();
    try (var postgres = Postgres.start(Path.of(System.getProperty("java.io.tmpdir")));
        var engine = Suvanto.open(directory)) {
      Fleet.run(engine, Database.at(postgres.url()), new PrintStream(printed, true, UTF_8));
    }
    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "van-1 drove 11.58 km at up to 79 km/h, and sped for 0 s",
            "van-2 drove 12.42 km at up to 89 km/h, and sped for 0 s",
            "van-3 drove 13.25 km at up to 99 km/h, and sped for 0 s",
            "van-4 drove 14.08 km at up to 109 km/h, and sped for 108 s",
            "van-5 drove 14.92 km at up to 119 km/h, and sped for 190 s");
  }
}
