/** Record batches in Kafka's v2 format: the unit of storage, replication and delivery. */
@NullMarked
package dev.suvanto.persistence.batch;

import org.jspecify.annotations.NullMarked;
