package dev.suvanto.mirror.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.SuvantoException;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.mirror.MirrorStatus;
import dev.suvanto.mirror.MirrorStatus.State;
import dev.suvanto.mirror.copy.Order;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** What a cluster's mirrors last said of themselves, which the catalog brings to every node. */
record Listings(EngineContext engine) {
  private static final String PREFIX = "mirror.";
  private static final int VERSION = 1;
  private static final int MAX_PROBLEM_CHARS = 2000;
  private static final Codec<Listing> FORMAT = Codec.json(Listing.class);

  /**
   * The document {@code mirror.NAME}, as JSON. It holds no secret.
   *
   * <pre>{"version": 1, "from", "state", "partitions", "lag", "problem"}</pre>
   */
  record Listing(
      int version,
      String from,
      State state,
      int partitions,
      OptionalLong lag,
      Optional<String> problem) {}

  void copying(Order order, Tenure.Gauge gauge) {
    var lag = OptionalLong.of(gauge.lag());
    put(
        order,
        new Listing(
            VERSION, order.from(), State.RUNNING, gauge.partitions(), lag, Optional.empty()));
  }

  /** A standby that stops says nothing of the owner, so a stop is told by the group instead. */
  void halted(Order order, State state, Optional<String> problem) {
    if (state != State.STOPPED || find(order.name()).filter(Listings::isRunning).isEmpty()) {
      var cut = problem.map(text -> text.substring(0, Math.min(text.length(), MAX_PROBLEM_CHARS)));
      put(order, new Listing(VERSION, order.from(), state, 0, OptionalLong.empty(), cut));
    }
  }

  List<String> names() {
    return engine.node().catalog().state().documents().under(PREFIX).keySet().stream()
        .map(key -> key.substring(PREFIX.length()))
        .toList();
  }

  /** Corrected by whether the mirror's group has members, since a node may die without a word. */
  Optional<MirrorStatus> status(String name, boolean hasMembers, long records) {
    return find(name)
        .map(
            told -> {
              if (told.state() == (hasMembers ? State.STOPPED : State.RUNNING)) {
                var state = hasMembers ? State.STARTING : State.STOPPED;
                return new MirrorStatus(
                    name, told.from(), state, 0, OptionalLong.empty(), records, Optional.empty());
              }
              return new MirrorStatus(
                  name,
                  told.from(),
                  told.state(),
                  told.partitions(),
                  told.lag(),
                  records,
                  told.problem());
            });
  }

  private static boolean isRunning(Listing listing) {
    return listing.state() == State.RUNNING;
  }

  /** As far as that is possible. An idle mirror writes nothing. */
  private void put(Order order, Listing listing) {
    var text = Optional.of(new String(FORMAT.encode(listing), UTF_8));
    if (!text.equals(document(order.name()))) {
      var unused = engine.node().catalog().putDocuments(Map.of(PREFIX + order.name(), text));
    }
  }

  private Optional<Listing> find(String name) {
    return document(name).map(Listings::parse);
  }

  private Optional<String> document(String name) {
    return engine.node().catalog().state().documents().get(PREFIX + name);
  }

  private static Listing parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    var listing = FORMAT.decode(bytes, 0, bytes.length);
    if (listing.version() != VERSION) {
      throw new SuvantoException(
          "A mirror is listed in version %s, which this release cannot read. Run the release that wrote it."
              .formatted(listing.version()));
    }
    return listing;
  }
}
