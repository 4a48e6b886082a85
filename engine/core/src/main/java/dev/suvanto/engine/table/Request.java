package dev.suvanto.engine.table;

import dev.suvanto.Position;
import dev.suvanto.engine.table.RecordRun.Filter;
import java.util.concurrent.CompletableFuture;

/** What a handle asks of its table's actor. */
sealed interface Request extends TableActor.Command {
  /** Whoever completes this ends the request: the actor, or one who closes the table. */
  CompletableFuture<?> answer();

  /** Waits for all that has been acknowledged so far. */
  record CatchUp(CompletableFuture<Contents> answer) implements Request {}

  /** Waits for the record at a position. */
  record Reach(Position position, CompletableFuture<Contents> answer) implements Request {}

  /** Reads the log afresh, taking only some of its records. */
  record ReadHistory(Filter filter, CompletableFuture<Contents> answer) implements Request {}

  record Subscribe(Backlog backlog, boolean withContent) implements Request {
    @Override
    public CompletableFuture<?> answer() {
      return backlog.ended();
    }
  }
}
