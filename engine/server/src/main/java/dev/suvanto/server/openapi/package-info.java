/** Describes the HTTP API in OpenAPI, from the same calls that serve it. */
@NullMarked
package dev.suvanto.server.openapi;

import org.jspecify.annotations.NullMarked;
