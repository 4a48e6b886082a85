/** Pipelines beside Kafka Streams: one table of operators, and one way to time each side. */
@NullMarked
package dev.suvanto.bench.pipeline;

import org.jspecify.annotations.NullMarked;
