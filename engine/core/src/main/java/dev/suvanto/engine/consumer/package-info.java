/** Reading: one mechanism that takes records from partitions to handlers, actors and streams. */
@NullMarked
package dev.suvanto.engine.consumer;

import org.jspecify.annotations.NullMarked;
