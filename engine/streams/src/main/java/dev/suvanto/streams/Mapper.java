package dev.suvanto.streams;

import java.io.Serializable;
import java.util.function.Function;

/**
 * A function of one value. Tasks call it at the same time, and again after a crash, so it should
 * have no state, and it must not change its argument. It is never serialized: being {@link
 * Serializable} only lets a pipeline see which class a lambda returns, and choose a codec for it.
 */
@FunctionalInterface
public interface Mapper<A, R> extends Function<A, R>, Serializable {}
