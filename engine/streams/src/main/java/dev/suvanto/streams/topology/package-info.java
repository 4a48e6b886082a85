/** The graph that a pipeline compiles to, and what its operators see of a task; not API. */
@NullMarked
package dev.suvanto.streams.topology;

import org.jspecify.annotations.NullMarked;
