/** The cluster as Kafka's clients see it: brokers, topics and leaders. */
@NullMarked
package dev.suvanto.kafka.cluster;

import org.jspecify.annotations.NullMarked;
