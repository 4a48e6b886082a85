package dev.suvanto.mirror.copy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  @ParameterizedTest
  @CsvSource({
    "orders, orders, true",
    "orders, orders2, false",
    "a.b, axb, false",
    "a*, a, true",
    "a*a, a, false",
    "a*b*c, a-c-b-c, true",
    "a*b*c, a-c-b, false",
    "* !b*, bills, false",
    "* !b*, orders, true",
    "*, __consumer_offsets, false",
    "*, capture.orders.checkpoint, false",
    "*, pipeline.count.totals.changelog, false",
    "pipeline.count.totals.changelog, pipeline.count.totals.changelog, true"
  })
  void choosesTopics(String patterns, String topic, boolean chosen) {
    var order = new Order("m", "", List.of(patterns.split(" ")), List.of(), Map.of(), false, false);

    assertThat(order.chosenTopics().includes(topic)).isEqualTo(chosen);
  }
}
