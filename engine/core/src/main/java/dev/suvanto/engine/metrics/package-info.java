/** Gathers figures from an engine's parts without making any of them wait. */
@NullMarked
package dev.suvanto.engine.metrics;

import org.jspecify.annotations.NullMarked;
