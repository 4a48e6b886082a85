package dev.suvanto.actors.compactor;

import dev.suvanto.persistence.compaction.MergeRules;
import dev.suvanto.persistence.compaction.Rewriter;
import dev.suvanto.persistence.log.Rewrite;

/**
 * One compaction of one partition. The rewrite is the compactor's until it hands the job back.
 *
 * @param logEndOffset the log's end when the job began
 * @param logBytes the log's size then
 */
public record Job(Rewrite rewrite, MergeRules rules, long logEndOffset, long logBytes) {
  Compacted resultOf(Rewriter merge) {
    // The tail has a record at every offset.
    long untouched = logEndOffset - Math.max(rewrite.endOffset(), rewrite.startOffset());
    return new Compacted(
        merge.recordsRead() + untouched,
        merge.recordsKept() + untouched,
        logBytes,
        merge.hasRewritten() ? logBytes - rewrite.freedBytes() : logBytes);
  }
}
