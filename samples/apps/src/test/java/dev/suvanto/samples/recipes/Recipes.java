package dev.suvanto.samples.recipes;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.processor.Processor;
import dev.suvanto.streams.processor.ProcessorContext;
import dev.suvanto.streams.processor.Timers;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowStore;
import dev.suvanto.streams.window.JoinWindow;
import java.time.Duration;
import java.time.Instant;

/** The pipelines that the manual quotes. */
final class Recipes {
  record Order(String id, String customer, long cents, Instant placedAt) {}

  record Payment(long cents, Instant paidAt) {}

  record Customer(String name, String country) {}

  record Sale(String country, long cents) {}

  static final TopicSpec<String, Order> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.kryo(Order.class)).partitions(3);
  static final TopicSpec<String, Payment> PAYMENTS =
      TopicSpec.of("payments", Codec.utf8(), Codec.kryo(Payment.class)).partitions(2);
  static final TopicSpec<String, Customer> CUSTOMERS =
      TopicSpec.of("customers", Codec.utf8(), Codec.kryo(Customer.class)).partitions(4).compacted();
  static final TopicSpec<String, Long> TOTALS =
      TopicSpec.of("totals", Codec.utf8(), Codec.int64()).compacted();
  static final TopicSpec<String, Order> LARGE =
      TopicSpec.of("large", ORDERS.keys(), ORDERS.values());
  static final TopicSpec<String, Order> SMALL =
      TopicSpec.of("small", ORDERS.keys(), ORDERS.values());
  static final TopicSpec<String, String> ALERTS =
      TopicSpec.of("alerts", Codec.utf8(), Codec.utf8());

  static final StoreSpec<KeyValueStore<String, Long>> DUE =
      StoreSpec.keyValue("due", Codec.utf8(), Codec.int64());
  static final StoreSpec<WindowStore<String, Long>> TIMERS = Timers.spec("timers", Codec.utf8());

  private Recipes() {}

  static void branches(Pipeline pipeline) {
    var orders = pipeline.from(ORDERS).branch();
    orders.when((id, order) -> order.cents() >= 10_000).to(LARGE);
    orders.otherwise().to(SMALL);
  }

  static void revenue(Pipeline pipeline) {
    pipeline
        .from(ORDERS)
        .selectKey(Order::customer)
        .join(pipeline.table(CUSTOMERS), (order, who) -> new Sale(who.country(), order.cents()))
        .groupBy(Sale::country)
        .aggregate("revenue", () -> 0L, (sum, sale) -> sum + sale.cents(), Long::sum)
        .to(TOTALS);
  }

  static void ordersPerCountry(Pipeline pipeline) {
    pipeline
        .table(ORDERS)
        .join(
            "with-customer",
            pipeline.table(CUSTOMERS),
            (id, order) -> order.customer(),
            (order, customer) -> customer.country())
        .groupBy(country -> country)
        .count("per-country")
        .to(TOTALS);
  }

  static void unpaid(Pipeline pipeline) {
    var payments = pipeline.from(PAYMENTS).eventTime(Payment::paidAt);
    pipeline
        .from(ORDERS)
        .eventTime(Order::placedAt)
        .leftJoin(
            "paid",
            payments,
            JoinWindow.of(Duration.ZERO, Duration.ofHours(1)),
            (order, payment) -> payment == null ? "unpaid" : "paid")
        .to(ALERTS);
  }

  /** Reports a customer who has not ordered for 30 days. */
  static final class Lapsed implements Processor<String, Order> {
    private final KeyValueStore<String, Long> due;
    private final Timers<String> timers;

    Lapsed(ProcessorContext<String, String> context) {
      due = context.store(DUE);
      timers = context.eventTimers(TIMERS, (customer, timeMs) -> context.emit(customer, "lapsed"));
    }

    @Override
    public void process(String customer, Order order, long timeMs) {
      long dueMs = timeMs + Duration.ofDays(30).toMillis();
      Long earlierMs = due.get(customer);
      if (earlierMs == null || earlierMs < dueMs) {
        if (earlierMs != null && earlierMs > timeMs) {
          timers.cancel(customer, earlierMs);
        }
        due.put(customer, dueMs, timeMs);
        timers.set(customer, dueMs);
      }
    }
  }

  static void lapsed(Pipeline pipeline) {
    pipeline
        .from(ORDERS)
        .eventTime(Order::placedAt)
        .selectKey(Order::customer)
        .processValues("lapsed", Lapsed::new, DUE, TIMERS)
        .to(ALERTS);
  }
}
