package dev.suvanto.codec.binary;

import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shapes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** What has been worked out from stored shapes. A shape that is missing now is sought again. */
final class ShapeCache<T> {
  private static final int MAX_SHAPES = 1024;

  private final Shapes shapes;
  private final Function<Schema, T> prepare;
  private final Map<Long, T> prepared = new ConcurrentHashMap<>();

  ShapeCache(Shapes shapes, Function<Schema, T> prepare) {
    this.shapes = shapes;
    this.prepare = prepare;
  }

  Shapes shapes() {
    return shapes;
  }

  T get(long hash) {
    T found = prepared.get(hash);
    if (found == null) {
      found = prepare.apply(SchemaParser.parse(shapes.find(hash).orElseThrow(() -> missing(hash))));
      if (prepared.size() >= MAX_SHAPES) {
        prepared.clear();
      }
      prepared.put(hash, found);
    }
    return found;
  }

  private static CodecException missing(long hash) {
    return new CodecException(
        ("The value was stored in shape %016x, which the catalog does not hold, so it cannot be"
                + " read. If its bytes were copied from another engine, open a topic here with the"
                + " codec that wrote them.")
            .formatted(hash));
  }
}
