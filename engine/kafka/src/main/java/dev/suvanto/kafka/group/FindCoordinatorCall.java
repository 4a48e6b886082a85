package dev.suvanto.kafka.group;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.group.ClassicGroups;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.protocol.Errors;

/** FindCoordinator. Transactions are served wherever they are asked for, so it names this node. */
record FindCoordinatorCall(ClassicGroups groups, Brokers brokers) {
  private static final byte GROUP = 0;
  private static final byte TRANSACTION = 1;
  private static final int FIRST_BATCHED = 4;

  CompletionStage<FindCoordinatorResponseData> find(Request<FindCoordinatorRequestData> request) {
    var body = request.body();
    var reply = new FindCoordinatorResponseData();
    if (request.version() >= FIRST_BATCHED) {
      body.coordinatorKeys()
          .forEach(key -> reply.coordinators().add(find(request.rights(), body.keyType(), key)));
    } else {
      var found = find(request.rights(), body.keyType(), body.key());
      reply
          .setErrorCode(found.errorCode())
          .setNodeId(found.nodeId())
          .setHost(found.host())
          .setPort(found.port());
    }
    return CompletableFuture.completedFuture(reply);
  }

  private FindCoordinatorResponseData.Coordinator find(Rights rights, byte type, String key) {
    var found = new FindCoordinatorResponseData.Coordinator().setKey(key).setNodeId(-1).setPort(-1);
    if (type != GROUP && type != TRANSACTION) {
      return found.setErrorCode(Errors.INVALID_REQUEST.code());
    }
    var resource = type == GROUP ? Resource.group(key) : Resource.transactionalId(key);
    if (!rights.allows(resource)) {
      return found.setErrorCode(Rights.errorFor(resource.kind()).code());
    }
    var broker =
        type == GROUP
            ? brokers.serving(groups.journalOf(key))
            : brokers.all(brokers.state()).stream()
                .filter(each -> each.id() == brokers.selfId())
                .findAny();
    return broker
        .map(at -> found.setNodeId(at.id()).setHost(at.host()).setPort(at.port()))
        .orElseGet(() -> found.setErrorCode(Errors.COORDINATOR_NOT_AVAILABLE.code()));
  }
}
