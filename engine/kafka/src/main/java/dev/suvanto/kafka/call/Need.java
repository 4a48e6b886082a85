package dev.suvanto.kafka.call;

import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the caller of a call must be allowed. Every row has at least one. */
public sealed interface Need<Q> {
  /** The call is served even to a connection that has yet to show who it is. */
  record Nothing<Q>() implements Need<Q> {}

  /** Checked before the handler is called. Its {@link Refusal} answers the whole request. */
  record Whole<Q>(BiConsumer<Caller, Q> check) implements Need<Q> {}

  /**
   * Checked for each resource of a kind as the handler comes to it, by {@link Rights}.
   *
   * @param orOnCluster whether the same right on the cluster will do
   */
  record Each<Q>(Operation operation, Resource.Kind kind, boolean orOnCluster) implements Need<Q> {}

  static <Q> Need<Q> nothing() {
    return new Nothing<>();
  }

  /** Any caller will do, once it is known. */
  static <Q> Need<Q> identity() {
    return new Whole<>((caller, body) -> {});
  }

  static <Q> Need<Q> group(Operation operation, Function<Q, String> name) {
    return new Whole<>(
        (caller, body) -> Rights.require(caller, operation, Resource.group(name.apply(body))));
  }

  /** Needed only by a request that has one. */
  static <Q> Need<Q> transactionalId(Operation operation, Function<Q, @Nullable String> id) {
    return new Whole<>(
        (caller, body) -> {
          var name = id.apply(body);
          if (name != null) {
            Rights.require(caller, operation, Resource.transactionalId(name));
          }
        });
  }

  static <Q> Need<Q> cluster(Operation operation) {
    return new Whole<>((caller, body) -> Rights.require(caller, operation, Resource.CLUSTER));
  }

  static <Q> Need<Q> each(Operation operation, Resource.Kind kind) {
    return new Each<>(operation, kind, false);
  }

  static <Q> Need<Q> eachOrCluster(Operation operation, Resource.Kind kind) {
    return new Each<>(operation, kind, true);
  }

  static <Q> Need<Q> eachTopic(Operation operation) {
    return each(operation, Resource.Kind.TOPIC);
  }

  static <Q> Need<Q> eachGroup(Operation operation) {
    return each(operation, Resource.Kind.GROUP);
  }
}
