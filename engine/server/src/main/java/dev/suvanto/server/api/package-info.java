/** The calls of the HTTP API and their JSON, as both of its ends know them. */
@NullMarked
package dev.suvanto.server.api;

import org.jspecify.annotations.NullMarked;
