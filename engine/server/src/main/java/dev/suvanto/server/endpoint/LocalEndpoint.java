package dev.suvanto.server.endpoint;

import dev.suvanto.Reading;
import dev.suvanto.Subscription;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.server.api.AdminCall;
import dev.suvanto.server.api.EngineCall;
import dev.suvanto.server.api.RecordQuery;
import dev.suvanto.server.api.TableQuery;
import dev.suvanto.server.output.EntryLines;
import dev.suvanto.server.output.Results;
import dev.suvanto.server.output.Shown;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** An engine in this process, which closes with its endpoint. */
public record LocalEndpoint(Suvanto engine) implements Endpoint {
  @Override
  public <Q, A> CompletionStage<A> call(AdminCall<Q, A> call, String subject, Q body) {
    return call.effect().apply(engine.admin(), subject, body);
  }

  @Override
  public <Q, A> CompletionStage<A> call(EngineCall<Q, A> call, String subject, Q body) {
    return call.effect().apply(engine, subject, body);
  }

  @Override
  public CompletionStage<Writing> write(String topic) {
    return ExistingTopic.find(engine, topic)
        .thenCompose(ExistingTopic::forWriting)
        .thenApply(Sending::new);
  }

  @Override
  public CompletionStage<Printing> printRecords(String topic, RecordQuery query, Results out) {
    return ExistingTopic.find(engine, topic)
        .thenApply(found -> RecordPrinting.start(found.records(query, "cli"), out));
  }

  @Override
  public CompletionStage<Printing> printTable(String topic, TableQuery query, Results out) {
    return ExistingTopic.find(engine, topic)
        .thenApply(found -> new TablePrinting(found.table(query), out));
  }

  @Override
  public void close() {
    engine.close();
  }

  private record RecordPrinting(Subscription subscription) implements Printing {
    static RecordPrinting start(Reading<byte[], Shown, ?> reading, Results out) {
      var lines = new EntryLines(out);
      return new RecordPrinting(
          reading.forEachBatch(
              entries -> {
                entries.forEach(lines::write);
                // A batch is committed once this returns, so it must not wait in a buffer.
                out.flush();
              }));
    }

    @Override
    public CompletionStage<?> done() {
      return subscription.done();
    }

    @Override
    public void finish() {
      subscription.drain().toCompletableFuture().join();
    }
  }

  private static final class TablePrinting implements Printing {
    private final Table<?, ?> table;
    private final CompletableFuture<Void> done;
    private volatile boolean finishing;

    TablePrinting(ExistingTopic.TableRows found, Results out) {
      var lines = new EntryLines(out);
      table = found.table();
      done =
          found
              .rows()
              .thenAcceptAsync(
                  rows ->
                      rows.takeWhile(row -> !finishing)
                          .forEachOrdered(row -> lines.write(row.key(), row.value())),
                  new Daemons("suvanto-table"))
              .toCompletableFuture();
    }

    @Override
    public CompletionStage<?> done() {
      return done;
    }

    @Override
    public void finish() {
      boolean cutShort = !done.isDone();
      finishing = true;
      table.close();
      (cutShort ? done.exceptionally(closed -> null) : done).join();
    }
  }
}
