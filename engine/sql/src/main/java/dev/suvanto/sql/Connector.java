package dev.suvanto.sql;

import java.util.concurrent.CompletionStage;

/**
 * A running connector: one member of the group {@code sql.NAME}. Run the same connector on several
 * nodes, and they share its work and take over from each other. Thread-safe, and no call blocks.
 *
 * <p>A lost database is waited for, without limit unless the connector runs once. What waiting
 * cannot mend, such as a wrong password, ends the connector.
 */
public interface Connector {
  String name();

  /** Completes when it has first reached the database and joined its group. */
  CompletionStage<Void> started();

  /** Completes once all that its source held at this call has arrived. Fails if it ends first. */
  CompletionStage<Void> caughtUp();

  CompletionStage<ConnectorStatus> status();

  /** Tries again what has stopped at a record that failed. */
  void resume();

  /** Finishes the work in hand and leaves the group. Gives {@link #done}. */
  CompletionStage<Void> stop();

  /** Completes when it has ended, and fails with the cause if something ended it. */
  CompletionStage<Void> done();
}
