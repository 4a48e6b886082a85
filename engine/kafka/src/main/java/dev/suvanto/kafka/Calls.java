package dev.suvanto.kafka;

import dev.suvanto.engine.EngineContext;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.CallTable;
import dev.suvanto.kafka.cluster.Brokers;
import dev.suvanto.kafka.cluster.ClusterCalls;
import dev.suvanto.kafka.connection.Budget;
import java.util.ArrayList;

/** Gathers the rows of the table of calls from the packages that serve them. */
final class Calls {
  private Calls() {}

  static CallTable of(
      EngineContext context, ListenerSettings settings, Brokers brokers, Budget replies) {
    var node = context.node();
    var rows = new ArrayList<Call<?>>();
    rows.addAll(new ClusterCalls(node.catalog(), brokers, settings.topics()).rows());
    return new CallTable(rows);
  }
}
