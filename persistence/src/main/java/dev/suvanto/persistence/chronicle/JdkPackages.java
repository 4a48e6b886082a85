package dev.suvanto.persistence.chronicle;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The packages of the JDK that Chronicle reaches into. So that users need pass no flags, this opens
 * those three, to Chronicle's module alone, as {@code --add-opens} would.
 */
public final class JdkPackages {
  private static final Module JAVA_BASE = Object.class.getModule();
  private static final String REFLECTION = "java.lang.reflect";
  private static final List<String> EXPORTS = List.of("sun.nio.ch", "jdk.internal.ref");

  /** What to start the JVM with instead. */
  public static final String FLAGS =
      EXPORTS.stream()
          .map(name -> " --add-exports java.base/" + name + "=ALL-UNNAMED")
          .collect(
              Collectors.joining("", "--add-opens java.base/" + REFLECTION + "=ALL-UNNAMED", ""));

  private JdkPackages() {}

  public static boolean areOpen() {
    return JAVA_BASE.isOpen(REFLECTION, chronicle())
        && EXPORTS.stream().allMatch(name -> JAVA_BASE.isExported(name, chronicle()));
  }

  /** Opens the packages for the rest of the JVM's life. */
  public static void open() throws ReflectiveOperationException {
    var type = MethodType.methodType(void.class, String.class, Module.class);
    var lookup = trustedLookup();
    var addOpens = lookup.findVirtual(Module.class, "implAddOpens", type);
    var addExports = lookup.findVirtual(Module.class, "implAddExports", type);
    try {
      addOpens.invoke(JAVA_BASE, REFLECTION, chronicle());
      for (String name : EXPORTS) {
        addExports.invoke(JAVA_BASE, name, chronicle());
      }
    } catch (Throwable e) {
      throw new ReflectiveOperationException(e);
    }
  }

  /** Names Unsafe only by reflection, since the compiler warns of any other use. */
  private static MethodHandles.Lookup trustedLookup() throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    Field trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
    Object base = type.getMethod("staticFieldBase", Field.class).invoke(unsafe, trusted);
    Object offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, trusted);
    return (MethodHandles.Lookup)
        type.getMethod("getObject", Object.class, long.class).invoke(unsafe, base, offset);
  }

  /** Naming a class loads it without initializing it. */
  private static Module chronicle() {
    return net.openhft.chronicle.core.Jvm.class.getModule();
  }
}
