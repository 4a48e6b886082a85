/** The topics, leaders, epochs and shapes that all nodes agree on. */
@NullMarked
package dev.suvanto.actors.catalog;

import org.jspecify.annotations.NullMarked;
