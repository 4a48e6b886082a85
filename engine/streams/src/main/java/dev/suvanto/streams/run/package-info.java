/** Starts, stops, watches and resets jobs; not API. */
@NullMarked
package dev.suvanto.streams.run;

import org.jspecify.annotations.NullMarked;
