/** Suvanto's API: start at {@code Suvanto}. */
@NullMarked
package dev.suvanto;

import org.jspecify.annotations.NullMarked;
