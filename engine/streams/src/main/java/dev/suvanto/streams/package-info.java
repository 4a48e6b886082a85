/** Pipelines: streams and tables that are transformed, aggregated and joined, exactly once. */
@NullMarked
package dev.suvanto.streams;

import org.jspecify.annotations.NullMarked;
