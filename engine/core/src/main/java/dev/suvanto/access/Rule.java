package dev.suvanto.access;

import static java.util.Objects.requireNonNull;

import java.util.Objects;

/**
 * Allows or denies one operation. A rule that denies beats any that allows.
 *
 * @param principal a user's name, a client certificate's subject as in {@code CN=shop,O=Acme}, or
 *     {@link #ANY}
 * @param resource named {@link #ANY} for all of its kind
 * @param prefix whether the resource's name is only the start of those that are meant
 * @param host the caller's IP address, or {@link #ANY}
 */
public record Rule(
    Effect effect,
    String principal,
    Operation operation,
    Resource resource,
    boolean prefix,
    String host) {
  public static final String ANY = "*";

  /** What a rule does to a call that it matches. */
  public enum Effect {
    ALLOW,
    DENY
  }

  public Rule {
    requireNonNull(effect, "'effect' is missing");
    requireNonNull(principal, "'principal' is missing");
    requireNonNull(operation, "'operation' is missing");
    requireNonNull(resource, "'resource' is missing");
    host = Objects.requireNonNullElse(host, ANY);
  }

  public static Rule allow(String principal, Operation operation, Resource resource) {
    return new Rule(Effect.ALLOW, principal, operation, resource, false, ANY);
  }

  public static Rule deny(String principal, Operation operation, Resource resource) {
    return new Rule(Effect.DENY, principal, operation, resource, false, ANY);
  }

  /** For every resource whose name starts like this one's. */
  public Rule asPrefix() {
    return new Rule(effect, principal, operation, resource, true, host);
  }

  /** Only for callers at this IP address. */
  public Rule from(String address) {
    return new Rule(effect, principal, operation, resource, prefix, address);
  }
}
