package dev.suvanto.codec.binary;

import dev.suvanto.codec.CodecException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objenesis.instantiator.ObjectInstantiator;
import org.objenesis.strategy.StdInstantiatorStrategy;

/** The stored fields of a record or a plain class, and how to make an instance from them. */
final class ClassLayout {
  /** Leaves a plain class's field as its constructor set it. */
  private static final Object MISSING = new Object();

  /**
   * @param where its class and name, for messages
   */
  record Slot(Field field, JavaType type, String where) {
    String name() {
      return field.getName();
    }

    @Nullable Object get(Object owner) {
      try {
        return field.get(owner);
      } catch (IllegalAccessException e) {
        throw new CodecException(where + " cannot be read: " + e.getMessage(), e);
      }
    }
  }

  /** Makes an instance from the values of its slots. */
  @FunctionalInterface
  private interface Builder {
    Object build(@Nullable Object[] values) throws Throwable;
  }

  private final JavaType type;
  private final boolean isRecord;
  private final List<Slot> slots;
  private final Builder builder;

  ClassLayout(JavaType type) {
    this.type = type;
    isRecord = type.raw().isRecord();
    try {
      slots = isRecord ? components() : fields();
      builder = isRecord ? recordBuilder() : plainBuilder();
    } catch (ReflectiveOperationException e) {
      throw new CodecException(type.name() + " cannot be stored: " + e, e);
    }
  }

  /** A record's in declared order. A plain class's by name, as reflection promises no order. */
  List<Slot> slots() {
    return slots;
  }

  /** What to give {@link #build} for a slot that the stored data lacks. */
  @Nullable Object whenMissing(int slot) {
    return isRecord ? Defaults.of(slots.get(slot).type()) : MISSING;
  }

  Object build(@Nullable Object[] values) {
    try {
      return builder.build(values);
    } catch (VirtualMachineError e) {
      throw e;
    } catch (Throwable e) {
      throw new CodecException(
          "The constructor of %s refused the stored fields: %s".formatted(type.name(), e), e);
    }
  }

  private List<Slot> components() throws NoSuchFieldException {
    var components = new ArrayList<Slot>();
    for (RecordComponent component : type.raw().getRecordComponents()) {
      components.add(slot(type, type.raw().getDeclaredField(component.getName())));
    }
    return components;
  }

  private List<Slot> fields() {
    Class<?> raw = type.raw();
    if (raw.isAnonymousClass() || (raw.isMemberClass() && !Modifier.isStatic(raw.getModifiers()))) {
      throw refused("it is an inner class, tied to an outer object. Make it static");
    }
    var byName = new TreeMap<String, Slot>();
    for (JavaType owner = type;
        owner.raw() != Object.class;
        owner = owner.member(owner.raw().getGenericSuperclass())) {
      if (Kind.isJdk(owner.raw())) {
        throw refused("it extends " + owner.raw().getName() + ". Hold one in a field instead");
      }
      for (Field field : owner.raw().getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) != 0) {
          continue;
        }
        if (field.isSynthetic()) {
          throw refused("it captures its surroundings. Make it a static class or a record");
        }
        if (byName.put(field.getName(), slot(owner, field)) != null) {
          throw refused("it has two fields named " + field.getName() + ". Rename one of them");
        }
      }
    }
    return List.copyOf(byName.values());
  }

  private Slot slot(JavaType owner, Field field) {
    return new Slot(
        opened(field), owner.member(field.getGenericType()), type.name() + "." + field.getName());
  }

  private Builder recordBuilder() throws ReflectiveOperationException {
    Class<?>[] types = slots.stream().map(slot -> slot.field().getType()).toArray(Class<?>[]::new);
    MethodHandle constructor =
        MethodHandles.lookup()
            .unreflectConstructor(opened(type.raw().getDeclaredConstructor(types)))
            .asFixedArity()
            .asSpreader(Object[].class, types.length)
            .asType(MethodType.methodType(Object.class, Object[].class));
    return values -> (Object) constructor.invokeExact(values);
  }

  private Builder plainBuilder() throws IllegalAccessException {
    Builder blank = blankBuilder();
    return values -> {
      Object instance = blank.build(values);
      for (int i = 0; i < values.length; i++) {
        Slot slot = slots.get(i);
        if (!Objects.equals(MISSING, values[i])) {
          slot.field().set(instance, values[i]);
        } else if (slot.get(instance) == null) {
          slot.field().set(instance, Defaults.of(slot.type()));
        }
      }
      return instance;
    };
  }

  /** A constructor without parameters is preferred, as it runs the fields' initializers. */
  private Builder blankBuilder() throws IllegalAccessException {
    for (Constructor<?> constructor : type.raw().getDeclaredConstructors()) {
      if (constructor.getParameterCount() == 0) {
        MethodHandle handle =
            MethodHandles.lookup()
                .unreflectConstructor(opened(constructor))
                .asType(MethodType.methodType(Object.class));
        return unused -> (Object) handle.invokeExact();
      }
    }
    ObjectInstantiator<?> bare = new StdInstantiatorStrategy().newInstantiatorOf(type.raw());
    return unused -> bare.newInstance();
  }

  private <M extends AccessibleObject> M opened(M member) {
    if (!member.trySetAccessible()) {
      throw refused("its module is closed. Add 'opens " + type.raw().getPackageName() + ";' to it");
    }
    return member;
  }

  private CodecException refused(String causeAndRemedy) {
    return new CodecException(type.raw().getName() + " cannot be stored: " + causeAndRemedy + ".");
  }
}
