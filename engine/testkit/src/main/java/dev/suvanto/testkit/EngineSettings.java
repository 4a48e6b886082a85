package dev.suvanto.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Settings for the engines that {@link SuvantoExtension} starts. A method's override its class's,
 * which override an enclosing class's, which override those that the extension was made with.
 */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface EngineSettings {
  /** Lines of HOCON, such as {@code suvanto.group.session-timeout = 5s}. */
  String[] value();
}
