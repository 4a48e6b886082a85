package dev.suvanto.sql.connector;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.admin.Admin;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.connector.ListingStore;
import dev.suvanto.engine.connector.Members;
import dev.suvanto.engine.metrics.EngineMetrics;
import dev.suvanto.engine.metrics.Sheet;
import dev.suvanto.engine.metrics.Source;
import dev.suvanto.metrics.Metric;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.ConnectorStatus;
import dev.suvanto.sql.ConnectorStatus.State;
import dev.suvanto.sql.connector.Supervisor.Condition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The connectors that a cluster knows. The catalog keeps what each joins and its last change of
 * state, its group tells who runs it and how far it has got, and this node knows its own instances.
 */
public final class Registry {
  private static final int VERSION = 1;
  private static final ListingStore.Format<Listing> FORMAT =
      new ListingStore.Format<>("connector", "sql.connector.", VERSION, Codec.json(Listing.class));

  /**
   * The catalog's document {@code sql.connector.NAME}, as JSON.
   *
   * <pre>
   * {"version": 1, "identity": {"name", "kind", "topic", "table", "database"}, "state", "problem"}
   * </pre>
   */
  record Listing(int version, Identity identity, State state, Optional<String> problem)
      implements ListingStore.Versioned {}

  private final EngineContext engine;
  private final Admin admin;
  private final ListingStore<Listing> listings;

  /** By name, the oldest first. Those that have ended go when another starts. */
  private final Map<String, List<Supervisor>> local = new ConcurrentHashMap<>();

  private Registry(EngineContext engine, Admin admin) {
    this.engine = engine;
    this.admin = admin;
    listings = new ListingStore<>(engine, FORMAT);
  }

  public static Registry of(Suvanto engine) {
    return ((Engine) engine).context().part(Registry.class, context -> measured(engine, context));
  }

  private static Registry measured(Suvanto engine, EngineContext context) {
    var registry = new Registry(context, engine.admin());
    EngineMetrics.of(engine).add(registry::report);
    return registry;
  }

  /** One that has ended may have been forgotten through another node. */
  private void report(Sheet sheet) {
    local.keySet().stream()
        .sorted()
        .flatMap(name -> own(name).stream())
        .filter(own -> !own.hasEnded() || listings.find(own.name()).isPresent())
        .forEach(
            own -> {
              sheet.live(Metric.CONNECTOR_RECORDS, own::records, own.name());
              sheet.survey(own, () -> status(own).thenApply(Registry::figuresOf));
            });
  }

  private static Source figuresOf(ConnectorStatus status) {
    return sheet -> {
      sheet.state(Metric.CONNECTOR_STATE, status.state(), status.name());
      status.lag().ifPresent(lag -> sheet.put(Metric.CONNECTOR_LAG, (double) lag, status.name()));
    };
  }

  public Optional<Connector> local(String name) {
    return own(name).map(instance -> instance);
  }

  /** Refuses a second instance on this node, which nobody could tell from the first by its name. */
  public synchronized Connector startAlone(String name, Supplier<Connector> start) {
    var running = running(name);
    if (running.isPresent()) {
      throw taken(running.get().identity);
    }
    return start.get();
  }

  /**
   * Why a connector must stop if another has been listed under its name, as happens when two nodes
   * take a name at once. They would share out partitions that each needs all of.
   */
  public Optional<RefusedException> usurpation(Identity identity) {
    return listings
        .find(identity.name())
        .map(Listing::identity)
        .filter(listed -> !listed.equals(identity))
        .map(Registry::taken);
  }

  public CompletionStage<List<ConnectorStatus>> list() {
    return engine.toUser(listings.upToDate().thenCompose(current -> statusOfAll()));
  }

  public CompletionStage<ConnectorStatus> status(String name) {
    return own(name)
        .map(this::status)
        .orElseGet(
            () ->
                engine.toUser(listings.upToDate().thenCompose(current -> status(existing(name)))));
  }

  public CompletionStage<Void> forget(String name) {
    return engine.toUser(
        listings.upToDate().thenCompose(current -> forget(existing(name).identity())));
  }

  void add(Supervisor instance) {
    local.merge(
        instance.name(),
        List.of(instance),
        (earlier, added) ->
            Stream.concat(earlier.stream().filter(each -> !each.hasEnded()), added.stream())
                .toList());
  }

  CompletionStage<ConnectorStatus> status(Supervisor own) {
    return group(own.identity)
        .thenApply(group -> status(own.identity, own.condition(), group, own.lag(), own.records()));
  }

  /** Lists a connector, unless its name is in use by one that does other work. */
  CompletionStage<Void> admit(Identity identity) {
    return listings
        .upToDate()
        .thenCompose(
            current -> {
              var neighbour = running(identity.name()).map(instance -> instance.identity);
              if (!neighbour.orElse(identity).equals(identity)) {
                throw taken(neighbour.orElseThrow());
              }
              var holder = listings.find(identity.name()).map(Listing::identity);
              if (holder.isEmpty()) {
                return enlist(identity);
              }
              return holder.get().equals(identity)
                  ? completedFuture(null)
                  : replace(holder.get(), identity);
            });
  }

  /** Tells the other nodes, as far as that is possible. */
  void note(Identity identity, Condition condition) {
    if (listings
        .find(identity.name())
        .filter(known -> known.identity().equals(identity))
        .isPresent()) {
      var unused = put(identity, condition);
    }
  }

  private Optional<Supervisor> own(String name) {
    return running(name).or(() -> local.getOrDefault(name, List.of()).stream().findFirst());
  }

  private Optional<Supervisor> running(String name) {
    return local.getOrDefault(name, List.of()).stream()
        .filter(each -> !each.hasEnded())
        .findFirst();
  }

  private CompletionStage<Void> replace(Identity holder, Identity identity) {
    return group(holder)
        .thenCompose(
            group -> {
              if (Members.count(group) > 0) {
                throw taken(holder);
              }
              return enlist(identity);
            });
  }

  private static RefusedException taken(Identity holder) {
    return new RefusedException(
        RefusedException.Reason.CONFLICT,
        "Connector '%s' already runs between topic '%s' and table '%s' of %s, so this one does not. Give it another name, or stop that one."
            .formatted(holder.name(), holder.topic(), holder.table(), holder.database()));
  }

  private CompletionStage<Void> enlist(Identity identity) {
    return put(identity, new Condition(State.STARTING, Optional.empty()));
  }

  private CompletionStage<Void> forget(Identity identity) {
    if (running(identity.name()).isPresent()) {
      throw new RefusedException(
          RefusedException.Reason.CONFLICT,
          "Connector '" + identity.name() + "' is running. Stop it first.");
    }
    // One from the settings that has failed would otherwise start again.
    own(identity.name()).ifPresent(Supervisor::stop);
    return group(identity)
        .thenCompose(
            group -> group.isEmpty() ? completedFuture(null) : admin.deleteGroup(identity.group()))
        .thenCompose(deleted -> listings.remove(identity.name()))
        .thenRun(() -> local.remove(identity.name()));
  }

  private CompletionStage<List<ConnectorStatus>> statusOfAll() {
    return Results.all(listings.all().stream().map(this::status));
  }

  private CompletionStage<ConnectorStatus> status(Listing listing) {
    var own = running(listing.identity().name());
    if (own.isPresent()) {
      return status(own.get());
    }
    return group(listing.identity())
        .thenApply(
            group -> {
              var condition = new Condition(listing.state(), listing.problem());
              if (Members.count(group) > 0 || listing.state() == State.RUNNING) {
                var state = Members.count(group) > 0 ? State.RUNNING : State.STOPPED;
                condition = new Condition(state, Optional.empty());
              }
              return status(listing.identity(), condition, group, OptionalLong.empty(), 0);
            });
  }

  private static ConnectorStatus status(
      Identity identity,
      Condition condition,
      Optional<GroupDescription> group,
      OptionalLong ownLag,
      long records) {
    var blockage =
        group.stream()
            .flatMap(known -> known.partitions().stream())
            .filter(partition -> partition.state() == GroupDescription.State.STOPPED)
            .map(GroupDescription.Partition::waitingOn)
            .findFirst()
            .filter(why -> condition.state() == State.RUNNING);
    boolean groupTells = ownLag.isEmpty() && group.isPresent() && identity.kind().equals("sink");
    return new ConnectorStatus(
        identity.name(),
        identity.kind(),
        identity.topic(),
        identity.table(),
        identity.database(),
        blockage.isPresent() ? State.BLOCKED : condition.state(),
        Members.count(group),
        groupTells ? OptionalLong.of(group.orElseThrow().lag()) : ownLag,
        records,
        blockage.or(condition::problem));
  }

  private CompletionStage<Optional<GroupDescription>> group(Identity identity) {
    return Members.group(admin, identity.group());
  }

  private Listing existing(String name) {
    return listings
        .find(name)
        .orElseThrow(
            () ->
                new RefusedException(
                    RefusedException.Reason.NOT_FOUND, "There is no connector '" + name + "'."));
  }

  private CompletionStage<Void> put(Identity identity, Condition condition) {
    var problem = ListingStore.shortened(condition.problem());
    return listings.put(
        identity.name(), new Listing(VERSION, identity, condition.state(), problem));
  }
}
