/** A partition's batches as segments on a storage: appending, flushing, reading and recovery. */
@NullMarked
package dev.suvanto.persistence.log;

import org.jspecify.annotations.NullMarked;
