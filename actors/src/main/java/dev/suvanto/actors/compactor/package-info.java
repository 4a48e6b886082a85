/** Decides when a partition is compacted, and does it beside the partition's reads and writes. */
@NullMarked
package dev.suvanto.actors.compactor;

import org.jspecify.annotations.NullMarked;
