package dev.suvanto.reading;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.Entry;
import dev.suvanto.SimulatedEngine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** An asynchronous handler whose entries finish when the test says so. */
final class Gate implements Function<Entry<String, Integer>, CompletionStage<?>> {
  final List<Integer> started = new ArrayList<>();

  private final SimulatedEngine sim;
  private final Map<Integer, CompletableFuture<Void>> inFlight = new LinkedHashMap<>();
  private boolean open;

  Gate(Shop shop) {
    sim = shop.sim;
  }

  @Override
  public CompletionStage<?> apply(Entry<String, Integer> entry) {
    started.add(entry.value());
    return open
        ? completedFuture(null)
        : inFlight.computeIfAbsent(entry.value(), value -> new CompletableFuture<>());
  }

  List<Integer> inFlight() {
    sim.settle();
    return List.copyOf(inFlight.keySet());
  }

  void finish(int... values) {
    for (int value : values) {
      sim.settle();
      inFlight.remove(value).complete(null);
    }
    sim.settle();
  }

  void fail(int value) {
    sim.settle();
    inFlight.remove(value).completeExceptionally(new IllegalStateException("declined"));
    sim.settle();
  }

  /** Finishes all that is in flight, and all that comes later. */
  void open() {
    open = true;
    inFlight().forEach(this::finish);
  }
}
