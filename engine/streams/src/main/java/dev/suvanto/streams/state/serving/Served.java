package dev.suvanto.streams.state.serving;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.engine.metrics.Source;
import dev.suvanto.metrics.Metric;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.StoreSpec.Kind;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.RowCursor;
import dev.suvanto.streams.state.rows.Rows;
import dev.suvanto.streams.state.rows.StorePart;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A partition that this node owns, which answers from one commit's rows. */
final class Served {
  /** The task cannot commit while a question is answered, so one looks at only so many rows. */
  private static final int MAX_LOOKS = 10_000;

  private final StorePart part;
  private final StoreSpec<?> spec;
  private final Rows rows;
  private final Layout layout;
  private final Format keyFormat;
  private final Format valueFormat;

  Served(StorePart part, StoreSpec<?> spec, Rows rows) {
    this.part = part;
    this.spec = spec;
    this.rows = rows;
    layout = rows.layout();
    keyFormat = Format.of(spec.keys());
    valueFormat = Format.of(spec.values());
  }

  /** It may block. */
  Answer answer(Question question) {
    var selection = question.selection();
    check(selection);
    var key = selection.onlyKey();
    if (key.isEmpty() || layout.isTimed() || question.after().isPresent()) {
      return rows.whileStill(() -> scan(question));
    }
    byte[] rowKey = layout.rowKey(key.get());
    byte[] row = rows.get(rowKey);
    return new Answer(row == null ? List.of() : List.of(found(rowKey, row)), Optional.empty());
  }

  private void check(Selection selection) {
    if (selection.timed() != layout.isTimed()
        || !fits(selection.keyFormat(), keyFormat)
        || !fits(selection.valueFormat(), valueFormat)) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Store '%s' in pipeline '%s' is a %s, but the query asks for %s of %s to %s. Ask for its kind, with its codecs or with Codec.bytes()."
              .formatted(
                  part.store(),
                  part.pipeline(),
                  spec.signature(),
                  selection.timed() ? "windows" : "key-value pairs",
                  selection.keyFormat(),
                  selection.valueFormat()));
    }
  }

  private static boolean fits(Format asked, Format stored) {
    return asked == stored || asked == Format.BYTES;
  }

  private Answer scan(Question question) {
    var selection = question.selection();
    var cursor = new RowCursor(rows, spanOf(question), selection.keys().ascending());
    var found = new ArrayList<Found>();
    long bytes = 0;
    int looks = 0;
    for (var row = cursor.peek(); row != null; row = cursor.next()) {
      if (isSelected(row.key(), selection)) {
        found.add(found(row.key(), Objects.requireNonNull(row.value())));
        bytes += found.get(found.size() - 1).sizeBytes();
      }
      if (found.size() >= question.maxRows()
          || bytes >= question.maxBytes()
          || ++looks == MAX_LOOKS) {
        var place = new Place(row.key(), part.partition());
        return new Answer(found, cursor.next() == null ? Optional.empty() : Optional.of(place));
      }
    }
    return new Answer(found, Optional.empty());
  }

  private Layout.Span spanOf(Question question) {
    var selection = question.selection();
    var span =
        selection
            .onlyKey()
            .filter(key -> layout.isTimed())
            .map(key -> layout.spanOf(key, selection.fromMs(), Long.MAX_VALUE))
            .orElseGet(() -> layout.spanOf(selection.keys(), key -> key));
    if (question.after().isEmpty()) {
      return span;
    }
    var after = question.after().get();
    boolean ascending = selection.keys().ascending();
    // Whether this partition's row of that very key lies above the place, or is it and is not
    // wanted.
    boolean above =
        ascending ? part.partition() > after.partition() : part.partition() >= after.partition();
    byte[] edge = above ? after.rowKey() : Layout.after(after.rowKey());
    return ascending
        ? new Layout.Span(
            Arrays.compareUnsigned(edge, span.from()) > 0 ? edge : span.from(), span.to())
        : new Layout.Span(
            span.from(), Arrays.compareUnsigned(edge, span.to()) < 0 ? edge : span.to());
  }

  private boolean isSelected(byte[] rowKey, Selection selection) {
    if (!layout.isTimed()) {
      return true;
    }
    long startMs = startOf(rowKey);
    long latestMs = spec.kind() == Kind.SESSION ? Layout.endOf(rowKey) : startMs;
    return latestMs >= selection.fromMs() && startMs <= selection.toMs();
  }

  private long startOf(byte[] rowKey) {
    return spec.kind() == Kind.EVENT ? Layout.endOf(rowKey) : Layout.startOf(rowKey);
  }

  private Found found(byte[] rowKey, byte[] row) {
    long timestampMs = Layout.timestampOf(row);
    return new Found(
        new Place(rowKey, part.partition()),
        layout.keyOf(rowKey),
        layout.isTimed() ? startOf(rowKey) : timestampMs,
        layout.isTimed() ? Layout.endOf(rowKey) : timestampMs,
        Layout.valueOf(row),
        timestampMs);
  }

  Source measure() {
    var extent = rows.extent();
    return sheet ->
        extent.ifPresent(
            held -> {
              sheet.put(Metric.STORE_ROWS, (double) held.rows(), part.pipeline(), part.store());
              sheet.put(Metric.STORE_SIZE, (double) held.bytes(), part.pipeline(), part.store());
            });
  }
}
