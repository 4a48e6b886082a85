/** Who may do what through the Kafka listener and the HTTP API. */
@NullMarked
package dev.suvanto.access;

import org.jspecify.annotations.NullMarked;
