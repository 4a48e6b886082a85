package dev.suvanto.bench.limit;

import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;

/** A figure of Suvanto's beside the bound that it must keep to. */
public record Limit(String name, Unit unit, Figure figure, Figure bound) implements Workload {
  @FunctionalInterface
  public interface Figure {
    double measure(Method method) throws Exception;
  }

  public Limit(String name, Unit unit, Figure figure, double bound) {
    this(name, unit, figure, method -> bound);
  }

  @Override
  public double floor() {
    return 1;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    return figure.measure(method);
  }

  @Override
  public double peer(Method method) throws Exception {
    return bound.measure(method);
  }
}
