package dev.suvanto.codec.binary;

import com.esotericsoftware.kryo.io.KryoBufferOverflowException;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shape;
import dev.suvanto.codec.Shapes;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * See {@link Codec#kryo(Class)}, and {@link Wire} for the format. All reflection is done when the
 * codec is made or a stored shape is first met. A call keeps its state in its own input or output,
 * so there is no pool, lock or thread-local.
 */
public final class KryoCodec<T> implements Codec<T> {
  private static final Shapes NO_SHAPES = hash -> Optional.empty();

  private final Type declared;
  private final JavaType type;
  private final Writers.Plan plan;
  private final long hash;
  private final Readers.Reader current;
  private final ShapeCache<Readers.Reader> others;

  private KryoCodec(
      Type declared, JavaType type, Writers.Plan plan, Readers.Reader current, Shapes stored) {
    this.declared = declared;
    this.type = type;
    this.plan = plan;
    this.current = current;
    hash = plan.shape().hash();
    others = new ShapeCache<>(stored, schema -> Readers.of(schema, type));
  }

  public static <T> Codec<T> of(Type declared) {
    var type = JavaType.of(declared);
    Writers.Plan plan = Writers.plan(type);
    return new KryoCodec<>(declared, type, plan, Readers.of(plan.schema(), type), NO_SHAPES);
  }

  @Override
  public byte[] encode(T value) {
    var out = new Wire.Out(hash);
    try {
      plan.writer().write(out, value);
    } catch (CodecException e) {
      throw e;
    } catch (KryoBufferOverflowException e) {
      throw new CodecException(
          "The %s takes more than the limit of %d bytes. An object is stored once for each reference to it."
              .formatted(type.name(), Wire.MAX_VALUE_BYTES),
          e);
    } catch (RuntimeException e) {
      throw new CodecException(type.name() + " cannot be encoded: " + e, e);
    }
    return out.toBytes();
  }

  @Override
  @SuppressWarnings("unchecked") // Readers make only the declared type.
  public T decode(byte[] data, int start, int length) {
    var in = new Wire.In(data, start, length);
    Object value;
    try {
      long stored = in.readHeader();
      value = (stored == hash ? current : others.get(stored)).read(in);
      in.requireEnd();
    } catch (RuntimeException e) {
      throw Wire.unreadable(type.name(), e);
    }
    if (value == null) {
      throw new CodecException(
          "An empty Optional was stored, which is no " + type.name() + ". Read it as an Optional.");
    }
    return (T) value;
  }

  @Override
  public boolean canonical() {
    return false;
  }

  @Override
  public List<Shape> shapes() {
    return List.of(plan.shape());
  }

  @Override
  public Codec<T> reading(Shapes stored) {
    return new KryoCodec<>(declared, type, plan, current, stored);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KryoCodec<?> that
        && type.equals(that.type)
        && others.shapes().equals(that.others.shapes());
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash);
  }

  @Override
  public String toString() {
    return "kryo(" + declared.getTypeName() + ")";
  }
}
