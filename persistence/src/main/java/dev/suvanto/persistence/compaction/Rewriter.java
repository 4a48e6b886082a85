package dev.suvanto.persistence.compaction;

import java.io.Closeable;
import java.io.IOException;

/**
 * Fills a {@code Rewrite} a step at a time. For one thread at a time; steps block on the disk. One
 * that has thrown can only be closed. Closing leaves the rewrite its owner's to swap in or to
 * close.
 */
public interface Rewriter extends Closeable {
  /**
   * Does about a megabyte of the work.
   *
   * @return the bytes that it read and wrote
   */
  long step() throws IOException;

  boolean isDone();

  /** Whether the rewrite is finished. One that is done without this had nothing to change. */
  boolean hasRewritten();

  /** How many committed records lay between the rewrite's start and its end. */
  long recordsRead();

  long recordsKept();
}
