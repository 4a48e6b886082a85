/** Reads records out of CSV, JSON Lines and plain text, as people save them. */
@NullMarked
package dev.suvanto.server.input;

import org.jspecify.annotations.NullMarked;
