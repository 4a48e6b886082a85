/** Reads of a running pipeline's committed state, from any node. */
@NullMarked
package dev.suvanto.streams.query;

import org.jspecify.annotations.NullMarked;
