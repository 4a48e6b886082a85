/** Sockets and frames: requests in and replies out, in order and within limits. */
@NullMarked
package dev.suvanto.kafka.connection;

import org.jspecify.annotations.NullMarked;
