package dev.suvanto.server.http;

import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;

/** Whoever makes a call that needs no login. It has no right at all. */
record Stranger() implements Caller {
  @Override
  public String principal() {
    return ANONYMOUS;
  }

  @Override
  public boolean isSignedIn() {
    return false;
  }

  @Override
  public boolean may(Operation operation, Resource resource) {
    return false;
  }

  @Override
  public boolean mayHereOrOnCluster(Operation operation, Resource resource) {
    return false;
  }

  @Override
  public String denial(Operation operation, Resource resource) {
    return "This needs a login.";
  }

  @Override
  public boolean mayAny(Operation operation, Resource.Kind kind) {
    return false;
  }
}
