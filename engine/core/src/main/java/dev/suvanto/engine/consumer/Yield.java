package dev.suvanto.engine.consumer;

import dev.suvanto.engine.producer.PreparedRecord;
import java.util.List;

/** The records that were made of a ticket's entries, and the memory that they take. */
record Yield(List<PreparedRecord> records, long sizeBytes) {
  static final Yield NOTHING = new Yield(List.of(), 0);
}
