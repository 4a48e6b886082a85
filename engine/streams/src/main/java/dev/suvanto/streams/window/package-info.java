/** The ways to cut event time into windows, and the key of a result that belongs to one. */
@NullMarked
package dev.suvanto.streams.window;

import org.jspecify.annotations.NullMarked;
