package dev.suvanto.engine.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.SimulatedEngine;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.InternalTopic;
import dev.suvanto.engine.Engine;
import java.net.InetAddress;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReservedTest {
  private final SimulatedEngine kit =
      new SimulatedEngine(1, 0, "suvanto.access.superusers = [\"User:ANONYMOUS\"]");

  /** The pipeline, the connector and the mirror that are named {@code here} exist. */
  @ParameterizedTest
  @CsvSource({
    "TOPIC, pipeline.absent.progress, read",
    "TOPIC, pipeline.absent.step.repartition, read",
    "TOPIC, pipeline.absent.store.changelog, read",
    "TOPIC, capture.absent.checkpoint, read",
    "TOPIC, pipeline.here.late, anything",
    "TOPIC, orders.changelog, anything",
    "TOPIC, capture.orders, anything",
    "GROUP, pipeline.here, describe",
    "GROUP, sql.here, describe",
    "GROUP, mirror.here, describe",
    "GROUP, pipeline.absent, anything",
    "GROUP, sql.absent, anything",
    "GROUP, mirror.absent, anything",
    "TRANSACTIONAL_ID, pipeline.here/in/0, describe",
    "TRANSACTIONAL_ID, capture.absent.checkpoint, describe",
    "TRANSACTIONAL_ID, mirror.absent#0, describe",
    "TRANSACTIONAL_ID, pipeline.absent/in/0, anything",
    "TRANSACTIONAL_ID, order#1a, anything"
  })
  void evenASuperuserOnlyLooksAtTheEnginesOwn(Resource.Kind kind, String name, String may) {
    var admin = kit.engine().admin();
    var catalog = ((Engine) kit.engine()).context().node().catalog();
    kit.await(admin.createTopic("pipeline.here.progress", 1, Map.of()));
    kit.await(catalog.ensureInternal(new InternalTopic("__mirror.here", 1, Map.of())));
    kit.await(catalog.putDocuments(Map.of("sql.connector.here", Optional.of("{}"))));
    var root = admin.access().recognize(Optional.empty(), InetAddress.getLoopbackAddress()).get();

    assertThat(
            Stream.of(Operation.values()).filter(each -> root.may(each, new Resource(kind, name))))
        .containsExactlyInAnyOrder(
            switch (may) {
              case "describe" -> new Operation[] {Operation.DESCRIBE, Operation.DESCRIBE_CONFIGS};
              case "read" ->
                  new Operation[] {Operation.DESCRIBE, Operation.DESCRIBE_CONFIGS, Operation.READ};
              default -> Operation.values();
            });
  }
}
