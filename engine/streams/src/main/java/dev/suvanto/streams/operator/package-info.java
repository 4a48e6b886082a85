/** What a task runs for each step of a pipeline, joins apart; not API. */
@NullMarked
package dev.suvanto.streams.operator;

import org.jspecify.annotations.NullMarked;
