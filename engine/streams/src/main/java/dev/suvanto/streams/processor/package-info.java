/** Steps of your own, with stores and timers. */
@NullMarked
package dev.suvanto.streams.processor;

import org.jspecify.annotations.NullMarked;
