/** Serves an engine's HTTP API on loopback. */
@NullMarked
package dev.suvanto.server.http;

import org.jspecify.annotations.NullMarked;
