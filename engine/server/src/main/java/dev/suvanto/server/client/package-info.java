/** Reaches an engine through a server's HTTP API. */
@NullMarked
package dev.suvanto.server.client;

import org.jspecify.annotations.NullMarked;
