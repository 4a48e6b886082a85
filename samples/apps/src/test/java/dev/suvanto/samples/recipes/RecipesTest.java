package dev.suvanto.samples.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Entry;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.samples.recipes.Recipes.Customer;
import dev.suvanto.samples.recipes.Recipes.Order;
import dev.suvanto.samples.recipes.Recipes.Payment;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.JobOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's pipelines on a real engine, over topics that differ in their partitions. */
class RecipesTest {
  private static final Instant START = Instant.parse("2025-03-01T00:00:00Z");

  private Suvanto engine;

  @BeforeEach
  void fill(@TempDir Path directory) {
    engine = Suvanto.open(directory);
    var customers = engine.topic(Recipes.CUSTOMERS);
    customers.send("ada", new Customer("Ada", "FI"));
    customers.send("ben", new Customer("Ben", "SE"));
    customers.send("cy", new Customer("Cy", "FI"));
    var orders = engine.topic(Recipes.ORDERS);
    orders.send("o1", new Order("o1", "ada", 500, START));
    orders.send("o2", new Order("o2", "ben", 20_000, START.plusSeconds(60)));
    orders.send("o3", new Order("o3", "cy", 70, START.plusSeconds(120)));
    orders.send("o4", new Order("o4", "ada", 4, START.plus(Duration.ofDays(20))));
    var payments = engine.topic(Recipes.PAYMENTS);
    payments.send("o1", new Payment(500, START.plusSeconds(600)));
    payments.send("o2", new Payment(20_000, START.plusSeconds(7200)));
    List.of(customers, orders, payments).forEach(topic -> await(topic.flush()));
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  private void run(Consumer<Pipeline> recipe) {
    var pipeline = Pipeline.named("recipe").options(JobOptions::untilEnd);
    recipe.accept(pipeline);
    await(engine.run(pipeline).done());
  }

  private <V> List<Entry<String, V>> read(TopicSpec<String, V> topic) {
    var entries = new ArrayList<Entry<String, V>>();
    await(engine.topic(topic).reader().stopAtEnd().forEach(entries::add).done());
    return entries;
  }

  private <V> Map<String, V> latest(TopicSpec<String, V> topic) {
    var latest = new HashMap<String, V>();
    read(topic).forEach(entry -> latest.put(entry.key(), entry.value()));
    return latest;
  }

  @Test
  void branches() {
    run(Recipes::branches);

    assertThat(latest(Recipes.LARGE)).containsOnlyKeys("o2");
    assertThat(latest(Recipes.SMALL)).containsOnlyKeys("o1", "o3", "o4");
  }

  @Test
  void revenue() {
    run(Recipes::revenue);

    assertThat(latest(Recipes.TOTALS)).isEqualTo(Map.of("FI", 574L, "SE", 20_000L));
  }

  @Test
  void ordersFollowACustomerWhoMoves() {
    run(Recipes::ordersPerCountry);
    assertThat(latest(Recipes.TOTALS)).isEqualTo(Map.of("FI", 3L, "SE", 1L));

    await(engine.topic(Recipes.CUSTOMERS).send("ada", new Customer("Ada", "SE")));
    run(Recipes::ordersPerCountry);

    assertThat(latest(Recipes.TOTALS)).isEqualTo(Map.of("FI", 1L, "SE", 3L));
  }

  @Test
  void unpaid() {
    run(Recipes::unpaid);

    assertThat(read(Recipes.ALERTS))
        .extracting(entry -> entry.key() + " " + entry.value())
        .containsExactlyInAnyOrder("o1 paid", "o2 unpaid", "o3 unpaid", "o4 unpaid");
  }

  @Test
  void lapsed() {
    run(Recipes::lapsed);

    assertThat(read(Recipes.ALERTS))
        .extracting(
            entry -> entry.key() + " " + Duration.between(START, entry.timestamp()).toDays())
        .containsExactlyInAnyOrder("ada 50", "ben 30", "cy 30");
  }
}
