package dev.suvanto.streams;

import java.io.Serializable;
import java.util.function.BiFunction;

/** As {@link Mapper}, for two arguments. */
@FunctionalInterface
public interface BiMapper<A, B, R> extends BiFunction<A, B, R>, Serializable {}
