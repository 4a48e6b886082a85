package dev.suvanto;

import dev.suvanto.engine.journal.VectorOffset;
import org.apache.pekko.actor.ClassicActorSystemProvider;
import org.apache.pekko.persistence.query.Offset;
import org.apache.pekko.persistence.query.PersistenceQuery;
import org.apache.pekko.persistence.query.javadsl.CurrentEventsByPersistenceIdQuery;
import org.apache.pekko.persistence.query.javadsl.CurrentEventsByTagQuery;
import org.apache.pekko.persistence.query.javadsl.CurrentLastSequenceNumberByPersistenceIdQuery;
import org.apache.pekko.persistence.query.javadsl.CurrentPersistenceIdsQuery;
import org.apache.pekko.persistence.query.javadsl.EventsByPersistenceIdQuery;
import org.apache.pekko.persistence.query.javadsl.EventsByTagQuery;
import org.apache.pekko.persistence.query.javadsl.PersistenceIdsQuery;
import org.apache.pekko.persistence.query.typed.javadsl.CurrentEventsBySliceQuery;
import org.apache.pekko.persistence.query.typed.javadsl.EventTimestampQuery;
import org.apache.pekko.persistence.query.typed.javadsl.EventsBySliceQuery;
import org.apache.pekko.persistence.query.typed.javadsl.LoadEventQuery;

/**
 * Pekko Persistence Query on {@code suvanto.journal}. Thread-safe.
 *
 * <p>A query gives only durable events, each entity's in order, and none twice or out of a gap.
 * There is no order between entities. A current query covers all that was persisted before it was
 * run. A live one is woken by the write, and follows a partition through failovers. A stream fails
 * with a {@link SuvantoException}, for one when the engine closes.
 *
 * <p>A query by tag or slice resumes just after the event whose offset it is given. Such an offset
 * holds a position for each partition, and has no order. Pekko's serialization can store it, as
 * Pekko Projection does, and so can its {@code toString()} with {@link #parseOffset}.
 */
public interface JournalQueries
    extends EventsByPersistenceIdQuery,
        CurrentEventsByPersistenceIdQuery,
        EventsByTagQuery,
        CurrentEventsByTagQuery,
        EventsBySliceQuery,
        CurrentEventsBySliceQuery,
        EventTimestampQuery,
        LoadEventQuery,
        PersistenceIdsQuery,
        CurrentPersistenceIdsQuery,
        CurrentLastSequenceNumberByPersistenceIdQuery {
  /** The plugin's id, which Pekko Projection's source providers take. */
  String ID = "suvanto.query";

  static JournalQueries get(ClassicActorSystemProvider system) {
    return PersistenceQuery.get(system).getReadJournalFor(JournalQueries.class, ID);
  }

  /**
   * The offset whose {@code toString()} this is.
   *
   * @throws IllegalArgumentException if it is no such text
   */
  static Offset parseOffset(String text) {
    return VectorOffset.parse(text);
  }
}
