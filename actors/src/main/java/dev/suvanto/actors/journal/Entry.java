package dev.suvanto.actors.journal;

import java.nio.ByteBuffer;

/**
 * What the journal stores as a whole or not at all: encoded events, one after another.
 *
 * @param sequenceNr changes count from 1; a snapshot has the number of the last change in it
 * @param events read only through duplicates
 */
record Entry(Kind kind, long sequenceNr, ByteBuffer events) {
  enum Kind {
    CHANGE,
    SNAPSHOT
  }
}
