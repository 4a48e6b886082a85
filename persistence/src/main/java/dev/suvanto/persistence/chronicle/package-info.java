/** The only code that touches Chronicle Queue: appending excerpts, and making that safe. */
@NullMarked
package dev.suvanto.persistence.chronicle;

import org.jspecify.annotations.NullMarked;
