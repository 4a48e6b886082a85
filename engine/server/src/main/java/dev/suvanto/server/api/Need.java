package dev.suvanto.server.api;

import dev.suvanto.RefusedException;
import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;

/** What the caller of a call must be allowed. */
public interface Need<Q> {
  /** Throws a {@link RefusedException} if it is not. */
  void check(Caller caller, String subject, Q body);

  /** Whether the caller must first say who it is, which takes an engine. */
  default boolean needsLogin() {
    return true;
  }

  /** Whether the call waits for an engine that is starting. Otherwise it is refused meanwhile. */
  default boolean awaitsStart() {
    return true;
  }

  /** The same right, for a call that is repeated anyway and must not hang. */
  default Need<Q> atOnce() {
    var right = this;
    return new Need<>() {
      @Override
      public void check(Caller caller, String subject, Q body) {
        right.check(caller, subject, body);
      }

      @Override
      public boolean awaitsStart() {
        return false;
      }
    };
  }

  /** For what tells nothing of the data, such as a static file. The caller has no right. */
  static <Q> Need<Q> noLogin() {
    return new Need<>() {
      @Override
      public void check(Caller caller, String subject, Q body) {}

      @Override
      public boolean needsLogin() {
        return false;
      }
    };
  }

  static <Q> Need<Q> onTopic(Operation operation) {
    return (caller, topic, body) -> caller.require(operation, Resource.topic(topic));
  }

  static <Q> Need<Q> onGroup(Operation operation) {
    return (caller, group, body) -> caller.require(operation, Resource.group(group));
  }

  static <Q> Need<Q> onCluster(Operation operation) {
    return (caller, subject, body) -> caller.require(operation, Resource.CLUSTER);
  }

  /** For a list, which leaves out what its caller may not describe. */
  static <Q> Need<Q> filtered() {
    return (caller, subject, body) -> {};
  }

  /** For a producer or a cursor, which serves only its opener, while that could open it again. */
  static <Q> Need<Q> asWhenOpened() {
    return (caller, subject, body) -> {};
  }
}
