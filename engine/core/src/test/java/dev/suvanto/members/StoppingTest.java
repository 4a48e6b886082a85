package dev.suvanto.members;

import static dev.suvanto.members.Members.GUEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoppingTest {
  private static final TopicSpec<String, String> LOG =
      TopicSpec.of("log", Codec.utf8(), Codec.utf8());

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStopVouchesForALogOnlyIfItsLastForceSucceeded(boolean forceFails) {
    var cluster = new Members(1);
    var settings =
        Map.of(
            "durability", "memory",
            "flush.ms", "3600000",
            "replicas", "2",
            "min.insync.replicas", "2");
    cluster.await(cluster.on(GUEST).admin().createTopic("log", 1, settings));
    cluster.await(cluster.on(GUEST).topic(LOG).send("k", "a"));
    cluster.advanceMs(5_000);
    cluster.await(cluster.on(GUEST).topic(LOG).send("k", "b"));
    int stopping = cluster.leaderOf("log", 0);
    cluster.await(cluster.node(stopping).handOver());
    cluster.advanceMs(1_000);
    int other = cluster.leaderOf("log", 0);

    cluster.disk(stopping).failForces(forceFails ? 1 : 0);
    cluster.await(cluster.node(stopping).close());
    cluster.crash(stopping);
    cluster.disk(stopping).powerCutLosingAll();
    cluster.crash(other);
    cluster.start(stopping);
    cluster.advanceMs(10_000);
    int leaderMeanwhile = cluster.leaderOf("log", 0);
    cluster.start(other);

    assertThat(cluster.read(GUEST, LOG)).containsExactly("a", "b");
    assertThat(leaderMeanwhile).isEqualTo(forceFails ? -1 : stopping);
  }
}
