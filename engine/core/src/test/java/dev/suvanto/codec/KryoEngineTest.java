package dev.suvanto.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.RefusedException;
import dev.suvanto.SimulatedEngine;
import dev.suvanto.TopicSpec;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class KryoEngineTest {
  interface Old {
    record Order(String id, int cents, String coupon) {}
  }

  interface New {
    record Order(long cents, String id, List<String> notes) {}
  }

  record Customer(String shop, int number) {}

  private static final Customer ADA = new Customer("north", 1);

  private final SimulatedEngine simulated = new SimulatedEngine(7);

  private static <V> TopicSpec<Customer, V> orders(Codec<V> values) {
    return TopicSpec.of("orders", Codec.key(Customer.class), values);
  }

  private <V> void send(Class<V> type, V value) {
    simulated.await(simulated.topic(orders(Codec.kryo(type))).send(ADA, value));
  }

  private <V> List<V> readAll(Codec<V> values) {
    var read = new ArrayList<V>();
    var reader = simulated.topic(orders(values)).reader().stopAtEnd();
    simulated.await(reader.forEach(entry -> read.add(entry.value())).done());
    return read;
  }

  @Test
  void anAcknowledgedValuesShapeSurvivesAPowerCut() {
    send(Old.Order.class, new Old.Order("a", 1, "spring"));
    simulated.powerCut();
    assertThat(readAll(Codec.kryo(New.Order.class)))
        .containsExactly(new New.Order(1, "a", List.of()));
  }

  @Test
  void oneTopicHoldsSeveralVersionsAcrossRestarts() {
    send(Old.Order.class, new Old.Order("a", 1, "spring"));
    simulated.restart();
    send(New.Order.class, new New.Order(2, "b", List.of("gift")));
    simulated.restart();

    var view = new KryoJson(simulated.context().shapes());
    assertThat(readAll(Codec.bytes().map(view::toJson, json -> json.getBytes(UTF_8))))
        .containsExactly(
            "{\"id\":\"a\",\"cents\":1,\"coupon\":\"spring\"}",
            "{\"cents\":2,\"id\":\"b\",\"notes\":[\"gift\"]}");
    assertThat(readAll(Codec.kryo(New.Order.class)))
        .containsExactly(new New.Order(1, "a", List.of()), new New.Order(2, "b", List.of("gift")));
    assertThatThrownBy(() -> readAll(Codec.kryo(Old.Order.class)))
        .hasMessageContaining("Order.cents");
  }

  @Test
  void aKryoKeyIsRefusedWithTheRemedy() {
    var spec = TopicSpec.of("orders", Codec.kryo(Customer.class), Codec.utf8());
    assertThatThrownBy(() -> simulated.await(simulated.topic(spec).send(ADA, "a")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("Codec.key");
  }
}
