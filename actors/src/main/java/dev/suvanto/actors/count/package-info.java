/** Plain counters, added to once per batch, which metrics read from any thread. */
@NullMarked
package dev.suvanto.actors.count;

import org.jspecify.annotations.NullMarked;
