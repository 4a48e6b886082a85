/** A pipeline as its author wrote it, and how that becomes a topology; not API. */
@NullMarked
package dev.suvanto.streams.draft;

import org.jspecify.annotations.NullMarked;
