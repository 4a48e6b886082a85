/** How an application's events and snapshots lie in a log, and how they are found again. */
@NullMarked
package dev.suvanto.persistence.journal;

import org.jspecify.annotations.NullMarked;
