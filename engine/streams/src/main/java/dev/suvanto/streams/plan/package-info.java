/** Cuts a topology into the sections that tasks run; not API. */
@NullMarked
package dev.suvanto.streams.plan;

import org.jspecify.annotations.NullMarked;
