package dev.suvanto.samples.demo;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import java.time.Instant;
import java.util.List;

/** The shop's orders, and the pipeline that adds them up for each country. */
final class Sales {
  record Order(String customer, long cents, String currency, List<String> items, Instant at) {}

  record Customer(String country, boolean newsletter) {}

  record Sale(String country, long cents) {}

  static final TopicSpec<String, Order> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.kryo(Order.class)).partitions(4);
  static final TopicSpec<String, Customer> CUSTOMERS =
      TopicSpec.of("customers", Codec.utf8(), Codec.json(Customer.class)).partitions(4).compacted();
  static final TopicSpec<String, Order> LARGE_ORDERS =
      TopicSpec.of("large-orders", Codec.utf8(), Codec.kryo(Order.class));
  static final TopicSpec<Windowed<String>, Long> REVENUE =
      TopicSpec.of("revenue", Windowed.codec(Codec.utf8()), Codec.int64());

  private Sales() {}

  static Pipeline pipeline() {
    var pipeline = Pipeline.named("sales");
    var orders = pipeline.from(ORDERS).eventTime(Order::at);
    orders.filter((customer, order) -> order.cents() >= 19_000).to(LARGE_ORDERS);
    orders
        .join(pipeline.table(CUSTOMERS), (order, who) -> new Sale(who.country(), order.cents()))
        .groupBy(Sale::country)
        .window(Windows.tumbling(ofSeconds(10)).grace(ofSeconds(2)).keep(ofMinutes(10)))
        .aggregate("by-country", () -> 0L, (sum, sale) -> sum + sale.cents())
        .emitOnClose()
        .to(REVENUE);
    return pipeline;
  }
}
