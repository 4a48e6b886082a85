/** Cold storage: which segments lie in a second directory, and how they get there and go. */
@NullMarked
package dev.suvanto.persistence.cold;

import org.jspecify.annotations.NullMarked;
