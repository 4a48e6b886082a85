package dev.suvanto.bench.workload;

import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;

/** Another workload with Kafka's own clients on both sides, over TCP to another JVM on both. */
public record Wire(String name, double floor, Clients clients) implements Workload {
  /** A workload whose peer's side runs against anything that speaks Kafka's protocol. */
  public interface Clients extends Workload {
    double through(KafkaSide side, Method method) throws Exception;
  }

  @Override
  public Unit unit() {
    return clients.unit();
  }

  @Override
  public double suvanto(Method method) throws Exception {
    try (var side = KafkaSide.onSuvanto(method)) {
      return clients.through(side, method);
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    return clients.peer(method);
  }
}
