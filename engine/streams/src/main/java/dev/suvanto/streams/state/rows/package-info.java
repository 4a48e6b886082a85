/** Committed state as sorted rows of bytes, on the heap or in a backend. Not API. */
@NullMarked
package dev.suvanto.streams.state.rows;

import org.jspecify.annotations.NullMarked;
