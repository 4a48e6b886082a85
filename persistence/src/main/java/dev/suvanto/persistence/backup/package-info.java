/** The files of backups: writing, checking, pruning, and making logs of them again. */
@NullMarked
package dev.suvanto.persistence.backup;

import org.jspecify.annotations.NullMarked;
