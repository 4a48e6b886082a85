package dev.suvanto.kafka.call;

import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * What one request may touch. A handler names a resource, and its row says what that takes, so a
 * handler cannot ask for less than its row declares. Thread-safe.
 */
public final class Rights {
  private static final Set<Operation> ON_TOPICS =
      EnumSet.range(Operation.READ, Operation.DESCRIBE_CONFIGS);
  private static final Set<Operation> ON_GROUPS =
      EnumSet.of(Operation.READ, Operation.DELETE, Operation.DESCRIBE);
  private static final Set<Operation> ON_CLUSTER =
      EnumSet.complementOf(
          EnumSet.of(Operation.ALL, Operation.READ, Operation.WRITE, Operation.DELETE));

  private final Caller caller;
  private final List<? extends Need<?>> needs;

  /** Spares a topic's further partitions. A thread that misses it only checks again. */
  private @Nullable String allowedTopic;

  Rights(Caller caller, List<? extends Need<?>> needs) {
    this.caller = caller;
    this.needs = needs;
  }

  /** For a right that adds to an answer, and that the call itself does not need. */
  public Caller caller() {
    return caller;
  }

  /** Throws a {@link Refusal} unless it is allowed, whether or not it exists. */
  public void checkTopic(String name) {
    if (!name.equals(allowedTopic)) {
      check(Resource.topic(name));
      allowedTopic = name;
    }
  }

  /** Throws a {@link Refusal} unless it is allowed, whether or not it exists. */
  public void check(Resource resource) {
    if (!allows(resource)) {
      throw denial(caller, needFor(resource.kind()).operation(), resource);
    }
  }

  public boolean allows(Resource resource) {
    var need = needFor(resource.kind());
    return need.orOnCluster()
        ? caller.mayHereOrOnCluster(need.operation(), resource)
        : caller.may(need.operation(), resource);
  }

  private Need.Each<?> needFor(Resource.Kind kind) {
    for (var need : needs) {
      if (need instanceof Need.Each<?> each && each.kind() == kind) {
        return each;
      }
    }
    throw new IllegalStateException("The call's row does not say what a " + kind + " needs");
  }

  /** Kafka's field of authorized operations, which is empty for what the caller may not see. */
  public int operationsOn(Resource resource) {
    var possible =
        switch (resource.kind()) {
          case TOPIC -> ON_TOPICS;
          case GROUP -> ON_GROUPS;
          case CLUSTER -> ON_CLUSTER;
          case TRANSACTIONAL_ID -> Set.of(Operation.WRITE, Operation.DESCRIBE);
        };
    return caller.may(Operation.DESCRIBE, resource)
        ? possible.stream()
            .filter(operation -> caller.may(operation, resource))
            .mapToInt(operation -> 1 << AclOperation.valueOf(operation.name()).code())
            .sum()
        : 0;
  }

  /** Throws a {@link Refusal} unless the caller may. */
  public static void require(Caller caller, Operation operation, Resource resource) {
    if (!caller.may(operation, resource)) {
      throw denial(caller, operation, resource);
    }
  }

  private static Refusal denial(Caller caller, Operation operation, Resource resource) {
    return new Refusal(errorFor(resource.kind()), caller.denial(operation, resource));
  }

  public static Errors errorFor(Resource.Kind denied) {
    return switch (denied) {
      case TOPIC -> Errors.TOPIC_AUTHORIZATION_FAILED;
      case GROUP -> Errors.GROUP_AUTHORIZATION_FAILED;
      case TRANSACTIONAL_ID -> Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
      case CLUSTER -> Errors.CLUSTER_AUTHORIZATION_FAILED;
    };
  }
}
