package dev.suvanto.engine.metrics;

import static dev.suvanto.metrics.Metric.ABORTS;
import static dev.suvanto.metrics.Metric.COLD_BYTES;
import static dev.suvanto.metrics.Metric.COLD_FAILURES;
import static dev.suvanto.metrics.Metric.COLD_MOVED;
import static dev.suvanto.metrics.Metric.COLD_TROUBLE;
import static dev.suvanto.metrics.Metric.COMMITS;
import static dev.suvanto.metrics.Metric.COMMITS_SECONDS;
import static dev.suvanto.metrics.Metric.COMMITS_WITHIN;
import static dev.suvanto.metrics.Metric.COMPACTIONS;
import static dev.suvanto.metrics.Metric.COMPACTIONS_WAITING;
import static dev.suvanto.metrics.Metric.COMPACTION_FREED;
import static dev.suvanto.metrics.Metric.FAILED_COMMITS;
import static dev.suvanto.metrics.Metric.FORCES;
import static dev.suvanto.metrics.Metric.FORCES_SECONDS;
import static dev.suvanto.metrics.Metric.FORCES_WITHIN;
import static dev.suvanto.metrics.Metric.NODES;
import static dev.suvanto.metrics.Metric.READ_BYTES;
import static dev.suvanto.metrics.Metric.READ_RECORDS;
import static dev.suvanto.metrics.Metric.SEND_BUFFER_LIMIT;
import static dev.suvanto.metrics.Metric.SEND_BUFFER_USED;
import static dev.suvanto.metrics.Metric.STORAGE_FAILURES;
import static dev.suvanto.metrics.Metric.WRITES;
import static dev.suvanto.metrics.Metric.WRITES_SECONDS;
import static dev.suvanto.metrics.Metric.WRITES_WITHIN;
import static dev.suvanto.metrics.Metric.WRITE_ERRORS;
import static dev.suvanto.metrics.Metric.WRITTEN_BYTES;
import static dev.suvanto.metrics.Metric.WRITTEN_RECORDS;

import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.cold.ColdStatus;
import dev.suvanto.actors.count.Counts;
import dev.suvanto.actors.count.Endings;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.engine.EngineContext;
import java.util.function.IntPredicate;

/** The figures that every engine has. */
final class NodeFigures {
  private NodeFigures() {}

  static void report(EngineContext context, Sheet sheet) {
    Node node = context.node();
    reportPartitions(node.replicas().counts(), sheet);
    reportEndings(node.transactions().endings(), sheet);
    node.cold().ifPresent(cold -> reportCold(cold, sheet));
    var buffer = context.producer().buffer();
    sheet.live(SEND_BUFFER_USED, buffer::usedBytes);
    sheet.put(SEND_BUFFER_LIMIT, (double) buffer.limitBytes());
    var started = node.catalog().started().toCompletableFuture();
    if (!started.isDone() || started.isCompletedExceptionally()) {
      return;
    }
    var state = node.catalog().state();
    for (var each : NodeInfo.State.values()) {
      long count = state.nodes().stream().filter(known -> known.state() == each).count();
      sheet.put(NODES, (double) count, Sheet.label(each));
    }
    // Without a quorum, what it believes that it leads may have another leader by now.
    int self = started.join().nodeId();
    IntPredicate leadsHere =
        node.catalog().hasQuorum() ? leader -> leader == self : leader -> false;
    new TopicFigures(node, self, leadsHere).report(sheet);
    new CoordinatorFigures(context, leadsHere).report(sheet);
  }

  private static void reportPartitions(Counts counts, Sheet sheet) {
    sheet.live(WRITTEN_RECORDS, counts.traffic.written()::records);
    sheet.live(WRITTEN_BYTES, counts.traffic.written()::bytes);
    sheet.live(READ_RECORDS, counts.traffic.read()::records);
    sheet.live(READ_BYTES, counts.traffic.read()::bytes);
    sheet.latency(counts.writes, WRITES, WRITES_SECONDS, WRITES_WITHIN);
    for (var kind : Fault.Kind.values()) {
      // A writer that is sent on to the leader has met no error.
      if (kind != Fault.Kind.NOT_LEADER && kind != Fault.Kind.ALREADY_EXISTS) {
        sheet.live(WRITE_ERRORS, () -> (double) counts.failedWrites.of(kind), Sheet.label(kind));
      }
    }
    sheet.latency(counts.forces, FORCES, FORCES_SECONDS, FORCES_WITHIN);
    sheet.live(STORAGE_FAILURES, counts.storageFailures::sum);
    sheet.live(COMPACTIONS, counts.compactions::sum, "done");
    sheet.live(COMPACTIONS, counts.failedCompactions::sum, "failed");
    sheet.live(COMPACTION_FREED, counts.compactedAwayBytes::sum);
    sheet.live(COMPACTIONS_WAITING, () -> counts.compactionsWaiting);
  }

  private static void reportCold(ColdStatus cold, Sheet sheet) {
    sheet.put(COLD_BYTES, (double) cold.coldBytes());
    sheet.put(COLD_MOVED, (double) cold.movedBytes());
    sheet.put(COLD_FAILURES, (double) cold.failures());
    sheet.put(COLD_TROUBLE, cold.trouble().isPresent() ? 1 : 0);
  }

  private static void reportEndings(Endings endings, Sheet sheet) {
    sheet.latency(endings.commits, COMMITS, COMMITS_SECONDS, COMMITS_WITHIN);
    sheet.live(FAILED_COMMITS, endings.failedCommits::sum);
    sheet.live(ABORTS, endings.aborts::sum);
  }
}
