package dev.suvanto.mirror;

import dev.suvanto.Launchable;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.mirror.copy.Order;
import dev.suvanto.mirror.run.SupervisedMirror;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Copies topics from Kafka, or from another Suvanto cluster's Kafka listener, into the engine that
 * {@linkplain Suvanto#run runs} it. An immutable value, whose text shows none of its secrets. See
 * {@code docs/mirror.md}.
 *
 * <p>Each committed record arrives exactly once, through crashes and failover, in its partition and
 * order, with its key, value, headers and time. Its offset may differ. A call that is given an
 * unusable argument throws a {@link RefusedException}.
 */
public final class Mirror implements Launchable<Mirroring> {
  private static final Pattern NAME = Pattern.compile("[\\w.-]{1,200}");
  private static final Pattern TOPICS = Pattern.compile("!?[\\w.*-]{1,249}");
  private static final Pattern ADDRESS =
      Pattern.compile("(?:[\\w.-]{1,253}|\\[[\\p{XDigit}:.]{2,45}]):\\d{1,5}");

  private final Order order;

  private Mirror(Order order) {
    this.order = order;
  }

  /**
   * A mirror named {@code default}, which carries the positions of all groups over.
   *
   * @param bootstrapServers {@code HOST:PORT}, or several with commas between them
   * @param topics names, in which {@code *} stands for any characters. One that starts with {@code
   *     !} leaves topics out
   */
  public static Mirror from(String bootstrapServers, String... topics) {
    if (!Arrays.stream(bootstrapServers.split(",", -1))
        .allMatch(address -> ADDRESS.matcher(address.strip()).matches())) {
      // It is not quoted, since it may be a URL with a password.
      throw invalid("A mirror's source must be HOST:PORT, or several with commas between them.");
    }
    if (Arrays.stream(topics).allMatch(topic -> topic.startsWith("!"))) {
      throw invalid("A mirror needs a topic. Name one, or give '*' for all.");
    }
    for (var topic : topics) {
      if (!TOPICS.matcher(topic).matches() || topic.startsWith("__")) {
        throw invalid(
            "A mirror cannot copy '%s'. Give a topic's name, with * for any characters. Names that start with '__' are a cluster's own."
                .formatted(topic));
      }
    }
    return new Mirror(
        new Order(
            "default", bootstrapServers, List.of(topics), List.of("*"), Map.of(), false, false));
  }

  public String name() {
    return order.name();
  }

  /** Progress is kept under the name, and of all that run under one name, one copies. */
  public Mirror named(String name) {
    if (!NAME.matcher(name).matches()) {
      throw invalid("A mirror's name must have 1 to 200 ASCII letters, digits, '.', '_' and '-'.");
    }
    return with(name, order.groups(), order.client(), order.skipDeleted(), order.once());
  }

  /** Carries over the positions of these groups alone, chosen as topics are. There may be none. */
  public Mirror groups(String... groups) {
    return with(name(), List.of(groups), order.client(), order.skipDeleted(), order.once());
  }

  /**
   * Sets one of the configs of Kafka's consumer and admin client, such as those of TLS and SASL.
   */
  public Mirror client(String config, String value) {
    var changed = new HashMap<>(order.client());
    changed.put(config, value);
    return with(name(), order.groups(), Map.copyOf(changed), order.skipDeleted(), order.once());
  }

  /**
   * Goes on from the oldest record when the source's retention has deleted some that were not yet
   * copied. By default the mirror fails, saying so.
   */
  public Mirror skipDeleted() {
    return with(name(), order.groups(), order.client(), true, order.once());
  }

  /** Ends once it has copied what the source held when it began, and carried the groups over. */
  public Mirror once() {
    return with(name(), order.groups(), order.client(), order.skipDeleted(), true);
  }

  @Override
  public Mirroring launch(Suvanto engine) {
    return SupervisedMirror.start(engine, order);
  }

  @Override
  public String toString() {
    return order.toString();
  }

  private Mirror with(
      String name, List<String> groups, Map<String, String> client, boolean skip, boolean once) {
    return new Mirror(new Order(name, order.from(), order.topics(), groups, client, skip, once));
  }

  private static RefusedException invalid(String message) {
    return new RefusedException(RefusedException.Reason.INVALID, message);
  }
}
