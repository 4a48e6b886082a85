/** The table of Kafka's calls, and what their handlers have in common. */
@NullMarked
package dev.suvanto.kafka.call;

import org.jspecify.annotations.NullMarked;
