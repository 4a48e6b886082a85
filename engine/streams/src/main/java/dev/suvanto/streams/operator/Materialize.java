package dev.suvanto.streams.operator;

import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;

/** Keeps each key's latest value, and passes every change on. */
public final class Materialize<K, V> implements Operator {
  private final Rows<K, V> rows;
  private final Flow<K, V> out;
  private final Keyless keyless;

  public Materialize(OperatorContext context, Rows.Spec<K, V> spec) {
    rows = spec.open().apply(context);
    out = context.output(0);
    keyless = new Keyless(spec.store().name());
  }

  @Override
  public Flow<K, V> input(int index) {
    return (key, value, timestampMs) -> {
      if (key == null) {
        keyless.skipped(value);
      } else {
        rows.slot(key).set(value, timestampMs);
        out.accept(key, value, timestampMs);
      }
    };
  }

  @Override
  public void watermark(long watermarkMs) {
    rows.watermark(watermarkMs);
  }
}
