/** The web console: files that a browser runs, and that call the HTTP API like any client. */
@NullMarked
package dev.suvanto.server.console;

import org.jspecify.annotations.NullMarked;
