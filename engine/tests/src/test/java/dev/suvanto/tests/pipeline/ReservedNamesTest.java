package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.COUNTS;
import static dev.suvanto.tests.pipeline.Letters.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.plan.Names;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestPipeline;
import java.net.InetAddress;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Access control knows a pipeline's own by their names, so the two must agree on those. */
class ReservedNamesTest {
  @Test
  void aClientCanChangeNothingThatAPipelineMakesForItself() {
    var kit = SimulatedEngine.start(1);
    var in = text("in", 2);
    var pipeline =
        Pipeline.named("p").from(in).groupBy(v -> v).keyCodec(Codec.utf8()).count("n").to(COUNTS);
    TestPipeline.start(kit, pipeline).send(in, "a", "x");
    var admin = kit.engine().admin();
    var client =
        admin.access().recognize(Optional.empty(), InetAddress.getLoopbackAddress()).orElseThrow();

    assertThat(kit.await(admin.listTopics()))
        .extracting(topic -> topic.name())
        .hasSizeGreaterThanOrEqualTo(5)
        .filteredOn(name -> client.may(Operation.WRITE, Resource.topic(name)))
        .containsExactlyInAnyOrder(in.name(), COUNTS.name());
    assertThat(client.may(Operation.READ, Resource.group(Names.group("p")))).isFalse();
    assertThat(client.may(Operation.READ, Resource.group(Names.group("absent")))).isTrue();
    assertThat(client.may(Operation.WRITE, Resource.transactionalId(Names.producer("p", "in", 0))))
        .isFalse();
  }
}
