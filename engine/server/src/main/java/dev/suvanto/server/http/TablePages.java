package dev.suvanto.server.http;

import dev.suvanto.KeyValue;
import dev.suvanto.Table;
import dev.suvanto.server.endpoint.ExistingTopic;
import dev.suvanto.server.output.EntryLines;
import dev.suvanto.server.output.Results;
import dev.suvanto.server.output.Shown;
import java.io.ByteArrayOutputStream;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Feeds a cursor with a table's rows, a page at a time. */
final class TablePages {
  private static final int PAGE_BYTES = 512 << 10;

  private final Cursor cursor = new Cursor(/* readsAhead= */ true);
  private final Table<?, ?> table;
  private final Executor executor;

  private TablePages(Table<?, ?> table, Executor executor) {
    this.table = table;
    this.executor = executor;
  }

  static Cursor open(ExistingTopic.TableRows found, Executor executor) {
    var pages = new TablePages(found.table(), executor);
    pages.cursor.closing().thenRun(() -> pages.end(null));
    pages.fill(found.rows().thenApply(Stream::iterator));
    return pages.cursor;
  }

  private void fill(CompletionStage<Iterator<KeyValue<byte[], Shown>>> rest) {
    rest.thenAcceptAsync(this::offer, executor)
        .whenComplete(
            (offered, failure) -> {
              if (failure != null) {
                end(failure);
              }
            });
  }

  private void offer(Iterator<KeyValue<byte[], Shown>> rows) {
    var page = new ByteArrayOutputStream();
    var results = new Results(page);
    var lines = new EntryLines(results);
    while (page.size() < PAGE_BYTES && rows.hasNext()) {
      KeyValue<byte[], Shown> row = rows.next();
      lines.write(row.key(), row.value());
    }
    results.flush();
    if (page.size() == 0) {
      end(null);
    } else {
      cursor.offer(page.toByteArray(), () -> fill(CompletableFuture.completedStage(rows)));
    }
  }

  private void end(@Nullable Throwable failure) {
    cursor.end(failure);
    table.close();
  }
}
