package dev.suvanto.actors.compactor;

/** A whole partition before and after a compaction, leaving out what was written meanwhile. */
public record Compacted(long recordsBefore, long recordsAfter, long bytesBefore, long bytesAfter) {}
