package dev.suvanto.samples.orders;

import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.samples.Scratch;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Keeps each customer's cart in a pipeline, reads it by query, and has it after a restart. */
public final class Carts {
  /** A negative quantity takes things out. */
  record Change(String product, int quantity) {}

  /** Changed in place. A query gets a copy, as of the last commit. */
  record Cart(SortedMap<String, Integer> quantities) {
    static Cart empty() {
      return new Cart(new TreeMap<>());
    }

    Cart apply(Change change) {
      quantities.compute(change.product(), (product, held) -> add(held, change.quantity()));
      return this;
    }

    private static @Nullable Integer add(@Nullable Integer held, int more) {
      int quantity = (held == null ? 0 : held) + more;
      return quantity > 0 ? quantity : null;
    }
  }

  static final TopicSpec<String, Change> CHANGES =
      TopicSpec.of("cart-changes", Codec.utf8(), Codec.kryo(Change.class)).partitions(4);

  private Carts() {}

  public static void main(String[] arguments) throws IOException {
    try (var scratch = Scratch.create()) {
      run(scratch.path(), System.out);
    }
  }

  static Pipeline pipeline() {
    var pipeline = Pipeline.named("shop");
    pipeline.from(CHANGES).groupByKey().aggregate("carts", Cart::empty, Cart::apply);
    return pipeline;
  }

  static void run(Path directory, PrintStream out) {
    try (var engine = Suvanto.open(directory)) {
      var job = engine.run(pipeline());
      var changes = engine.topic(CHANGES);
      changes.send("ada", new Change("tea", 2));
      changes.send("ben", new Change("rye bread", 1));
      changes.send("ada", new Change("milk", 1));
      await(changes.flush());
      show(job, out);
    }
    out.println("After a restart, ada puts the milk back and takes more tea.");
    try (var engine = Suvanto.open(directory)) {
      var job = engine.run(pipeline());
      var changes = engine.topic(CHANGES);
      changes.send("ada", new Change("milk", -1));
      changes.send("ada", new Change("tea", 1));
      await(changes.flush());
      show(job, out);
    }
  }

  private static void show(Job job, PrintStream out) {
    await(job.caughtUp());
    var carts = job.queries().keyValue("carts", Codec.utf8(), Codec.kryo(Cart.class));
    for (var customer : List.of("ada", "ben", "cy")) {
      var cart = await(carts.get(customer)).orElseGet(Cart::empty);
      out.println(customer + ": " + cart.quantities());
    }
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
