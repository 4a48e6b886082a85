/** Backups of a running engine: one cut through all partitions, its copying, and the restore. */
@NullMarked
package dev.suvanto.actors.backup;

import org.jspecify.annotations.NullMarked;
