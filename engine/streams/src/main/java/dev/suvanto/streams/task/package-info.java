/** One partition of one section: its inputs, operators, outputs and commits; not API. */
@NullMarked
package dev.suvanto.streams.task;

import org.jspecify.annotations.NullMarked;
