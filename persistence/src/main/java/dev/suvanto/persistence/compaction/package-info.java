/** Merges a log's snapshot and tail into a new snapshot, in bounded steps and bounded memory. */
@NullMarked
package dev.suvanto.persistence.compaction;

import org.jspecify.annotations.NullMarked;
