package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import java.util.List;

/**
 * The result of a read.
 *
 * @param batches in offset order, markers included. The first may start before the offset that was
 *     asked for. There may be none, in a gap.
 * @param nextOffset where to read from next
 */
public record Loaded(List<Batch> batches, long nextOffset) {}
