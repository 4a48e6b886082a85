package dev.suvanto.streams.state.rows;

import dev.suvanto.streams.state.ByteStore.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a span of rows in pages that start small, so that a short walk is cheap. */
public final class RowCursor {
  private static final int FIRST_PAGE_ROWS = 4;
  private static final int MAX_PAGE_ROWS = 256;
  private static final int MAX_PAGE_BYTES = 1 << 20;

  private final Rows rows;
  private final boolean ascending;
  private byte[] from;
  private byte[] to;
  private List<Row> page = List.of();
  private int index;
  private int pageRows = FIRST_PAGE_ROWS;
  private boolean ended;

  public RowCursor(Rows rows, Layout.Span span, boolean ascending) {
    this.rows = rows;
    this.ascending = ascending;
    from = span.from();
    to = span.to();
  }

  /** The row that it stands on, or null at the end. */
  public @Nullable Row peek() {
    if (index == page.size() && !ended) {
      turnPage();
    }
    return index < page.size() ? page.get(index) : null;
  }

  /** Steps past the row that {@link #peek} gave, and gives the next. */
  public @Nullable Row next() {
    advance();
    return peek();
  }

  public void advance() {
    index++;
  }

  private void turnPage() {
    page = rows.scan(from, to, ascending, pageRows);
    index = 0;
    ended = page.size() < pageRows;
    if (!ended) {
      var last = page.get(page.size() - 1);
      from = ascending ? Layout.after(last.key()) : from;
      to = ascending ? to : last.key();
      int rowBytes = last.key().length + (last.value() == null ? 0 : last.value().length);
      int fitting = Math.max(FIRST_PAGE_ROWS, MAX_PAGE_BYTES / rowBytes);
      pageRows = Math.min(Math.min(pageRows * 4, MAX_PAGE_ROWS), fitting);
    }
  }
}
