package dev.suvanto.streams.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.Header;
import dev.suvanto.Position;
import dev.suvanto.engine.TopicBinding;
import dev.suvanto.persistence.batch.RawHeader;
import dev.suvanto.persistence.batch.RecordCursor;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The input record that a task's operators are working on, if there is one. */
final class InHand {
  /** A partition that records come from. */
  record Place(String topic, int partition, boolean framed, boolean timed) {}

  private Place place = new Place("", 0, false, false);
  private @Nullable RecordCursor cursor;
  private @Nullable List<Header> replaced;
  private boolean present;
  private long streamTimeMs;

  /** Whether the record has reached a store or an output, so that only a rollback undoes it. */
  boolean hadEffect;

  /** Records now come from this cursor. Apart from {@link #take}, to keep that free of barriers. */
  void from(Place place, RecordCursor cursor) {
    this.place = place;
    this.cursor = cursor;
  }

  void take(long streamTimeMs) {
    this.streamTimeMs = streamTimeMs;
    present = true;
    hadEffect = false;
  }

  void drop() {
    present = false;
    if (replaced != null) {
      replaced = null;
    }
  }

  /** The time of a table that has no event time means nothing to a step that has one. */
  long streamTimeMs(boolean timed) {
    return present && place.timed() == timed ? streamTimeMs : Long.MIN_VALUE;
  }

  Optional<Position> position() {
    return record().map(record -> new Position(place.topic(), place.partition(), record.offset()));
  }

  Optional<RecordCursor> record() {
    return present ? Optional.ofNullable(cursor) : Optional.empty();
  }

  /** The value's bytes as a user's codec wrote them. */
  byte @Nullable [] valueOf(RecordCursor record) {
    return place.framed() ? Frames.copyValue(record) : record.copyValue();
  }

  List<Header> headers() {
    return replaced != null ? replaced : record().map(TopicBinding::headers).orElse(List.of());
  }

  void headers(List<Header> headers) {
    replaced = List.copyOf(headers);
  }

  List<RawHeader> rawHeaders() {
    if (replaced != null) {
      return replaced.stream()
          .map(header -> new RawHeader(header.name().getBytes(UTF_8), header.value()))
          .toList();
    }
    return present && cursor != null && cursor.hasHeaders() ? cursor.headers() : List.of();
  }
}
