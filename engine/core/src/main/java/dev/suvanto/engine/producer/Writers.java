package dev.suvanto.engine.producer;

import dev.suvanto.actors.catalog.TopicInfo;

/** Where a {@link Sender}'s records go: straight to their topics, or into a transaction. */
abstract class Writers {
  /** Throws why no more is taken, if that is so. */
  abstract void checkOpen();

  abstract TopicWriter writerFor(TopicInfo topic);

  abstract SendBuffer buffer();
}
