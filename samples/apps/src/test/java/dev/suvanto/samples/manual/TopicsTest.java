package dev.suvanto.samples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.suvanto.Position;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.Admin;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.KryoJson;
import dev.suvanto.testkit.SuvantoExtension;
import dev.suvanto.testkit.TestEngine;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the pages on concepts, topics, writing, compaction and codecs quote. */
@ExtendWith(SuvantoExtension.class)
class TopicsTest {
  record Order(String id, String customer, long cents, Instant placedAt) {}

  record UserId(long value) {}

  record Seat(String flight, LocalDate day, int row) {}

  static final TopicSpec<String, Order> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.kryo(Order.class)).partitions(8);

  private final Order order = new Order("o-1", "ada", 1990, Instant.EPOCH);

  @Test
  void aSentOrderCanBeShownWithoutItsClass(Suvanto engine, TestEngine kit) {
    Topic<String, Order> orders = engine.topic(ORDERS);
    CompletionStage<Position> stored = orders.send("ada", order);

    kit.await(stored);
    var raw = engine.table(TopicSpec.of("orders", Codec.utf8(), Codec.bytes()));
    byte[] bytes = kit.await(raw.ready()).get("ada").orElseThrow();
    var view = new KryoJson(engine.admin().shapes());
    String json = view.recognizes(bytes) ? view.toJson(bytes) : "not Kryo";
    assertThat(json).startsWith("{\"id\":\"o-1\",\"customer\":\"ada\",\"cents\":1990,");
  }

  @Test
  void anAlterationSetsAndResets(Suvanto engine, TestEngine kit) {
    Admin admin = engine.admin();
    var lz4 = Map.of("compression.type", "lz4");
    CompletionStage<TopicDescription> description =
        admin
            .createTopic("orders", 8, Map.of("retention.ms", "604800000"))
            .thenCompose(created -> admin.alterTopic("orders", lz4, Set.of("retention.ms")))
            .thenCompose(altered -> admin.describeTopic("orders"));

    assertThat(kit.await(description).topic().settings())
        .contains(entry("compression.type", "lz4"), entry("retention.ms", "-1"));
  }

  @Test
  void specsSayHowATopicShrinks(Suvanto engine, TestEngine kit) {
    var prices = TopicSpec.of("prices", Codec.utf8(), Codec.int64()).compacted();
    var clicks = TopicSpec.of("clicks", Codec.utf8(), Codec.utf8()).retention(Duration.ofDays(7));

    kit.await(engine.topic(prices).send("tea", 390L));
    kit.await(engine.topic(clicks).send("ada", "/tea"));
    assertThat(kit.await(engine.admin().describeTopic("prices")).topic().settings())
        .containsEntry("cleanup.policy", "compact");
    assertThat(kit.await(engine.admin().describeTopic("clicks")).topic().settings())
        .containsEntry("retention.ms", "604800000");
  }

  @Test
  void recordsServeAsKeys(Suvanto engine, TestEngine kit) {
    Codec<UserId> ids = Codec.int64().map(UserId::new, UserId::value);
    Codec<Seat> seats = Codec.key(Seat.class);

    var bookings = TopicSpec.of("bookings", seats, ids);
    var seat = new Seat("AY15", LocalDate.EPOCH, 12);
    kit.await(engine.topic(bookings).send(seat, new UserId(7)));
    assertThat(kit.await(engine.table(bookings).ready()).get(seat)).contains(new UserId(7));
  }
}
