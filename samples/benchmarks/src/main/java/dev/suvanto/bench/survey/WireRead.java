package dev.suvanto.bench.survey;

import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;

/** A replay by Kafka's own consumer on both sides. */
record WireRead(String name, Read<?> read) implements Survey.Row {
  @Override
  public double suvanto(Method method) throws Exception {
    try (var side = KafkaSide.onSuvanto(method)) {
      return read.through(side, method);
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    return read.peer(method);
  }
}
