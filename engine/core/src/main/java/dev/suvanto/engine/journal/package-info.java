/** The Pekko Persistence plugins and queries for the application's own actors. */
@NullMarked
package dev.suvanto.engine.journal;

import org.jspecify.annotations.NullMarked;
