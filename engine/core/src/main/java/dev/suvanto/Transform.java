package dev.suvanto;

import org.jspecify.annotations.Nullable;

/**
 * Users' code that turns one input into any number of records. It may be called more than once for
 * an input, but only one call's records are ever seen, and none of a call that throws.
 */
@FunctionalInterface
public interface Transform<T extends @Nullable Object> {
  void apply(T input, Output output) throws Exception;
}
