/** Kafka's calls about groups and their offsets, translated onto the engine's own coordinators. */
@NullMarked
package dev.suvanto.kafka.group;

import org.jspecify.annotations.NullMarked;
