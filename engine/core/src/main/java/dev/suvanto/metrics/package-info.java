/** An engine's health and figures, as values or as meters in a Micrometer registry. */
@NullMarked
package dev.suvanto.metrics;

import org.jspecify.annotations.NullMarked;
