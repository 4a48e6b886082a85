/** What a task runs for each kind of join; not API. */
@NullMarked
package dev.suvanto.streams.join;

import org.jspecify.annotations.NullMarked;
