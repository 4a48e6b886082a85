package dev.suvanto.samples.demo;

import static java.util.Objects.requireNonNull;

import dev.suvanto.OnError;
import dev.suvanto.Suvanto;
import dev.suvanto.samples.demo.Sales.Customer;
import dev.suvanto.samples.demo.Sales.Order;
import dev.suvanto.samples.demo.Shop.Click;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.stream.javadsl.Source;

/**
 * The shop left open, so that the console has something to show: clicks and orders keep coming, a
 * pipeline adds them up, and the group {@code billing} is stuck on an order that it cannot charge.
 */
final class LiveShop {
  private static final Duration TICK = Duration.ofMillis(200);
  private static final int CUSTOMERS = 200;
  private static final List<String> COUNTRIES = List.of("FI", "SE", "NO", "EE", "DK");
  private static final List<String> GOODS = List.of("boots", "coat", "scarf", "mittens", "hat");

  private LiveShop() {}

  /** It runs until the system ends. */
  static void open(ActorSystem system) {
    var engine = Suvanto.get(system);
    var customers = engine.topic(Sales.CUSTOMERS);
    for (int i = 0; i < CUSTOMERS; i++) {
      customers.send("visitor-" + i, new Customer(anyOf(COUNTRIES), i % 3 == 0));
    }
    await(customers.flush());
    var orders = engine.topic(Sales.ORDERS);
    await(orders.send("visitor-7", order("visitor-7", "EUR")));
    await(orders.send("visitor-7", order("visitor-7", "FIM")));
    var clicks = engine.topic(Shop.CLICKS);
    await(clicks.ready());
    await(engine.admin().alterTopic("clicks", Map.of("retention.ms", "3600000"), Set.of()));

    Adapter.spawn(system, ViewCounter.create("ben"), "ben");
    Adapter.spawn(system, ViewCounter.create("cy"), "cy");
    orders.group("shipping").member("warehouse").forEach(entry -> {});
    var biller =
        orders
            .group("billing")
            .member("biller")
            .onError(OnError.stopPartition().retries(1))
            .forEach(entry -> charge(requireNonNull(entry.value())));
    await(biller.whenStopped());
    await(engine.run(Sales.pipeline()).started());

    waves(400, () -> Shop.click(ThreadLocalRandom.current()))
        .runWith(clicks.sink(Click::visitor), system);
    waves(10, () -> order("visitor-" + ThreadLocalRandom.current().nextInt(CUSTOMERS), "EUR"))
        .runWith(orders.sink(Order::customer), system);
  }

  private static void charge(Order order) {
    if (!order.currency().equals("EUR")) {
      throw new IllegalArgumentException("No exchange rate for " + order.currency());
    }
  }

  /** About {@code mean} at each tick, rising and falling within a minute. */
  private static <T> Source<T, ?> waves(int mean, Supplier<T> next) {
    return Source.tick(TICK, TICK, "tick")
        .zipWithIndex()
        .map(tick -> Math.round(mean * (1 + Math.sin(tick.second() / 30.0) / 2)))
        .mapConcat(count -> Stream.generate(next).limit(count).toList());
  }

  private static Order order(String customer, String currency) {
    long cents = ThreadLocalRandom.current().nextLong(500, 20_000);
    return new Order(customer, cents, currency, List.of(anyOf(GOODS), anyOf(GOODS)), Instant.now());
  }

  private static String anyOf(List<String> choices) {
    return choices.get(ThreadLocalRandom.current().nextInt(choices.size()));
  }

  private static void await(CompletionStage<?> stage) {
    stage.toCompletableFuture().join();
  }
}
