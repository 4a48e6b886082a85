package dev.suvanto.access;

import static java.util.Objects.requireNonNull;

import java.util.Locale;

/** Something that access rules protect. */
public record Resource(Kind kind, String name) {
  /**
   * The cluster as a whole, with its nodes, users and rules. It has the name that Kafka gives it.
   */
  public static final Resource CLUSTER = new Resource(Kind.CLUSTER, "kafka-cluster");

  /** Names of different kinds have nothing to do with each other. */
  public enum Kind {
    TOPIC,
    GROUP,
    TRANSACTIONAL_ID,
    CLUSTER
  }

  public Resource {
    requireNonNull(kind, "'kind' is missing");
    requireNonNull(name, "'name' is missing");
  }

  public static Resource topic(String name) {
    return new Resource(Kind.TOPIC, name);
  }

  public static Resource group(String name) {
    return new Resource(Kind.GROUP, name);
  }

  public static Resource transactionalId(String name) {
    return new Resource(Kind.TRANSACTIONAL_ID, name);
  }

  /** As in {@code topic 'orders'}. */
  @Override
  public String toString() {
    return kind == Kind.CLUSTER
        ? "the cluster"
        : "%s '%s'".formatted(kind.name().toLowerCase(Locale.ROOT).replace('_', ' '), name);
  }
}
