/** Writing: a client's batches are checked, and appended as they are. */
@NullMarked
package dev.suvanto.kafka.produce;

import org.jspecify.annotations.NullMarked;
