package dev.suvanto.codec;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets {@link Codec#kryo} read values that were stored before a field, record component, enum
 * constant or class was renamed. Without it a renamed field is one field lost and another gained.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.TYPE})
public @interface FormerName {
  /** The earlier names, without a package. */
  String[] value();
}
