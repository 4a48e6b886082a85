package dev.suvanto.kafka.call;

import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** An operation that a caller must be allowed on each resource that its request names. */
public record Need<Q>(
    AclOperation operation, ResourceType resource, Function<Q, Stream<String>> names) {

  public static <Q> Need<Q> topics(AclOperation operation, Function<Q, Stream<String>> names) {
    return new Need<>(operation, ResourceType.TOPIC, names);
  }

  public static <Q> Need<Q> groups(AclOperation operation, Function<Q, Stream<String>> names) {
    return new Need<>(operation, ResourceType.GROUP, names);
  }

  public static <Q> Need<Q> group(AclOperation operation, Function<Q, String> name) {
    return groups(operation, request -> Stream.of(name.apply(request)));
  }

  /** Needed only by a request that has one. */
  public static <Q> Need<Q> transactionalId(
      AclOperation operation, Function<Q, @Nullable String> id) {
    return new Need<>(
        operation, ResourceType.TRANSACTIONAL_ID, request -> Stream.ofNullable(id.apply(request)));
  }

  public static <Q> Need<Q> cluster(AclOperation operation) {
    return new Need<>(operation, ResourceType.CLUSTER, request -> Stream.of(Resource.CLUSTER_NAME));
  }
}
