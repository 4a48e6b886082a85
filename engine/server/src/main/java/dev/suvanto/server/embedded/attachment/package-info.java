/** Starts the HTTP listener from settings. Not for applications to call. */
@NullMarked
package dev.suvanto.server.embedded.attachment;

import org.jspecify.annotations.NullMarked;
