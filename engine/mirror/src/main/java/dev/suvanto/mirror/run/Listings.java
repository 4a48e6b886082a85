package dev.suvanto.mirror.run;

import dev.suvanto.codec.Codec;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.connector.ListingStore;
import dev.suvanto.mirror.MirrorStatus;
import dev.suvanto.mirror.MirrorStatus.State;
import dev.suvanto.mirror.copy.Order;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;

/** What a cluster's mirrors last said of themselves, which the catalog brings to every node. */
final class Listings {
  private static final int VERSION = 1;
  private static final ListingStore.Format<Listing> FORMAT =
      new ListingStore.Format<>("mirror", "mirror.", VERSION, Codec.json(Listing.class));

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
      Optional<String> problem)
      implements ListingStore.Versioned {}

  private final ListingStore<Listing> store;

  Listings(EngineContext engine) {
    store = new ListingStore<>(engine, FORMAT);
  }

  CompletionStage<Void> upToDate() {
    return store.upToDate();
  }

  void copying(Order order, Tenure.Gauge gauge) {
    var lag = OptionalLong.of(gauge.lag());
    put(
        order,
        new Listing(
            VERSION, order.from(), State.RUNNING, gauge.partitions(), lag, Optional.empty()));
  }

  /** A standby that stops says nothing of the owner, so a stop is told by the group instead. */
  void halted(Order order, State state, Optional<String> problem) {
    if (state != State.STOPPED || store.find(order.name()).filter(Listings::isRunning).isEmpty()) {
      var cut = ListingStore.shortened(problem);
      put(order, new Listing(VERSION, order.from(), state, 0, OptionalLong.empty(), cut));
    }
  }

  List<String> names() {
    return store.names();
  }

  /** Corrected by whether the mirror's group has members, since a node may die without a word. */
  Optional<MirrorStatus> status(String name, boolean hasMembers, long records) {
    return store
        .find(name)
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
    if (!store.holds(order.name(), listing)) {
      var unused = store.put(order.name(), listing);
    }
  }
}
