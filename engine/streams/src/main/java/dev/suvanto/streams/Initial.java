package dev.suvanto.streams;

import java.io.Serializable;
import java.util.function.Supplier;

/**
 * Makes an empty aggregate, anew for each call if aggregates are changed in place. See {@link
 * Mapper} for why it is serializable.
 */
@FunctionalInterface
public interface Initial<A> extends Supplier<A>, Serializable {}
