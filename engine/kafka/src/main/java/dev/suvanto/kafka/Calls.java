package dev.suvanto.kafka;

import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.kafka.access.AclCalls;
import dev.suvanto.kafka.access.SaslCalls;
import dev.suvanto.kafka.admin.AlterConfigsCalls;
import dev.suvanto.kafka.admin.CreationCalls;
import dev.suvanto.kafka.admin.DeletionCalls;
import dev.suvanto.kafka.admin.DescribeConfigsCall;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.CallTable;
import dev.suvanto.kafka.cluster.Brokers;
import dev.suvanto.kafka.cluster.ClusterCalls;
import dev.suvanto.kafka.connection.Budget;
import dev.suvanto.kafka.fetch.FetchCall;
import dev.suvanto.kafka.fetch.OffsetCalls;
import dev.suvanto.kafka.group.GroupCalls;
import dev.suvanto.kafka.produce.ProduceCall;
import dev.suvanto.kafka.transaction.TransactionCalls;
import java.util.ArrayList;

/** Gathers the rows of the table of calls from the packages that serve them. */
final class Calls {
  private Calls() {}

  static CallTable of(
      EngineContext context, ListenerSettings settings, Brokers brokers, Budget replies) {
    var node = context.node();
    var limits = settings.limits();
    var rows = new ArrayList<Call<?>>();
    rows.addAll(new ClusterCalls(node.catalog(), brokers, settings.topics()).rows());
    rows.add(
        new ProduceCall(node.stage(), node.partitions(), brokers, limits.maxUnpackedBytes()).row());
    rows.add(new FetchCall(node.stage(), node.partitions(), brokers, limits, replies).row());
    rows.addAll(
        new OffsetCalls(node.partitions(), brokers, node.stage().executor(Lane.DISK)).rows());
    rows.addAll(new CreationCalls(node.catalog(), brokers, settings.topics()).rows());
    rows.addAll(new DeletionCalls(node.catalog(), node.partitions(), brokers).rows());
    rows.add(new DescribeConfigsCall(brokers, settings.topics(), limits).row());
    rows.addAll(new AlterConfigsCalls(node.catalog(), brokers).rows());
    rows.addAll(new TransactionCalls(node, brokers, context.config()).rows());
    rows.addAll(new GroupCalls(node, brokers).rows());
    rows.addAll(new SaslCalls(context.access(), settings.security(), brokers).rows());
    rows.addAll(new AclCalls(context.access()).rows());
    return new CallTable(rows, node.stage().clock());
  }
}
