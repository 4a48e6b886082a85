/** Serves the HTTP API and the console from an application's own engine. */
@NullMarked
package dev.suvanto.server.embedded;

import org.jspecify.annotations.NullMarked;
