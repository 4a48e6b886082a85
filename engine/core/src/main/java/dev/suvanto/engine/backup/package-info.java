/** Backups as the API shows them: their descriptions, checks and refusals. */
@NullMarked
package dev.suvanto.engine.backup;

import org.jspecify.annotations.NullMarked;
