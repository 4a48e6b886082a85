/** Reading: batches, and the offsets at which to read them. */
@NullMarked
package dev.suvanto.kafka.fetch;

import org.jspecify.annotations.NullMarked;
