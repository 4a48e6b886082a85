/**
 * The listener that lets Kafka's clients use an engine. The packages below this one are not API.
 */
@NullMarked
package dev.suvanto.kafka;

import org.jspecify.annotations.NullMarked;
