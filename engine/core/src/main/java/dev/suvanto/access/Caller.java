package dev.suvanto.access;

import dev.suvanto.RefusedException;

/**
 * Somebody at the other end of a connection. Each answer goes by the rules as this node knows them
 * at that moment, and takes no lock. Thread-safe.
 */
public interface Caller {
  /** The principal of all callers while authentication is off. */
  String ANONYMOUS = "ANONYMOUS";

  String principal();

  /** False once its user has been deleted or given another password. It may then do nothing. */
  boolean isSignedIn();

  /** Never true of a change to what belongs to the engine, such as a pipeline's state. */
  boolean may(Operation operation, Resource resource);

  /** Like {@link #may}, but the same right on the cluster will do, unless a rule denies it here. */
  boolean mayHereOrOnCluster(Operation operation, Resource resource);

  /** What to tell it when it may not. The words are the same whether or not the resource exists. */
  String denial(Operation operation, Resource resource);

  /** Whether there is any resource of this kind, existing or not, on which it may do this. */
  boolean mayAny(Operation operation, Resource.Kind kind);

  /** Throws a {@link RefusedException}, as {@code DENIED}, unless it {@link #may}. */
  default void require(Operation operation, Resource resource) {
    if (!may(operation, resource)) {
      throw new RefusedException(RefusedException.Reason.DENIED, denial(operation, resource));
    }
  }
}
