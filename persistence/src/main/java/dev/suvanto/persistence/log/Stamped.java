package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;

/** A batch with the time of its append, by which retention and compaction age it. */
public record Stamped(Batch batch, long appendMs) {}
