/** The partition actor, the only writer of a log, and the way to reach it. */
@NullMarked
package dev.suvanto.actors.partition;

import org.jspecify.annotations.NullMarked;
