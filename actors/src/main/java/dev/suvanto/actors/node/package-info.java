/** One node: its catalog, partitions, compactor and coordinators, started and closed in order. */
@NullMarked
package dev.suvanto.actors.node;

import org.jspecify.annotations.NullMarked;
