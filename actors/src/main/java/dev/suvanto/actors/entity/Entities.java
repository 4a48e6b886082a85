package dev.suvanto.actors.entity;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.InternalTopic;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.actors.journal.Offices;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.routing.Exchange;
import dev.suvanto.actors.routing.Protocol;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.routing.Retry;
import dev.suvanto.actors.routing.RoutingSettings;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The way to the application's journal from any node. Thread-safe, and no call blocks.
 *
 * <p>Each entity type has a topic of events, and all share one of snapshots. Only the {@link
 * Keeper} at a partition's leader writes to it. A question follows that leader through failovers.
 */
public final class Entities {
  /** What the names of the topics of events start with. */
  public static final String EVENTS = PartitionId.JOURNAL + ".";

  public static final String SNAPSHOTS = PartitionId.JOURNAL + "-snapshots";

  /** A type's name has '_' and two hexadecimal digits for each byte that a topic's cannot hold. */
  private static final Pattern NAME =
      Pattern.compile(
          SNAPSHOTS + "|" + Pattern.quote(EVENTS) + "([A-Za-z0-9.-]|_[0-9a-f]{2}){0,200}");

  private final Catalog catalog;
  private final boolean clustered;
  private final EntitySettings settings;
  private final Offices<Keeper.Command> keepers;
  private final Exchange<Question, Answer> exchange;
  private final Set<Pending> pending = ConcurrentHashMap.newKeySet();
  private final AtomicLong questions = new AtomicLong();

  @SuppressWarnings("ThreadLocalUsage") // Each engine gathers its own, and only within one call.
  private final ThreadLocal<@Nullable Map<PartitionId, List<Request>>> gathering =
      new ThreadLocal<>();

  private volatile boolean stopped;

  public Entities(
      Stage stage, Catalog catalog, Partitions local, Optional<Network> network, Config config) {
    this.catalog = catalog;
    clustered = network.isPresent();
    settings = EntitySettings.of(config);
    keepers =
        new Offices<>(
            stage,
            catalog,
            new Offices.Kind<Keeper.Command>(
                "entities",
                (term, self) ->
                    new Keeper(stage.clock(), catalog, local, settings, term.journal(), self),
                Keeper::review,
                (why, closed) -> keeper -> keeper.close(why, closed)));
    var protocol =
        new Protocol<>(Service.ENTITIES, EntityWire.QUESTIONS, EntityWire.ANSWERS, new Door());
    exchange = Exchange.start(stage, catalog, network, protocol, RoutingSettings.of(config));
    catalog.watch(state -> keepers.follow());
  }

  /** The journal's topic of this name, which is made if it is missing. */
  public CompletionStage<TopicInfo> topic(String name) {
    var state = catalog.state();
    var known = state.topic(name);
    if (known.isPresent()) {
      return completedFuture(known.get());
    }
    if (!NAME.matcher(name).matches()) {
      return failedFuture(
          new Fault(
              Fault.Kind.INVALID,
              "%s is no topic of the journal. Journal.topic gives an entity type's."
                  .formatted(Spelling.quote(name))));
    }
    if (!name.equals(SNAPSHOTS) && eventTopics(state).size() >= settings.maxEntityTypes()) {
      return failedFuture(
          new Fault(
              Fault.Kind.INVALID,
              "The journal has %d entity types, so %s was not made. The type is what precedes '|' in a persistence id. Check the ids, or raise suvanto.journal.max-entity-types."
                  .formatted(settings.maxEntityTypes(), name)));
    }
    return catalog.ensureInternal(new InternalTopic(name, settings.partitions(), settings.topic()));
  }

  public static List<TopicInfo> eventTopics(CatalogState state) {
    return state.topics().stream().filter(topic -> topic.name().startsWith(EVENTS)).toList();
  }

  /**
   * Asks a partition's leader. The future completes on one of the engine's threads, and cancelling
   * it withdraws the question. One that waits for events also waits for a leader without limit.
   */
  public CompletableFuture<Answer> ask(PartitionId partition, Question question) {
    boolean waits = question.waits();
    var asked = new Pending(questions.incrementAndGet());
    pending.add(asked);
    if (stopped) {
      asked.failed(closed());
      return asked.answer;
    }
    var call = exchange.ask(partition, question, waits ? Retry.FOREVER : Retry.ALWAYS, asked);
    if (waits) {
      asked.answer.whenComplete(
          (answer, failure) -> {
            if (pending.remove(asked)) {
              call.cancel();
            }
          });
    }
    return asked.answer;
  }

  /**
   * Runs a task that asks many questions. Those for one of this node's partitions reach its keeper
   * as one message afterwards, so that the first cannot start a force which the rest must wait out.
   */
  public void together(Runnable asking) {
    var all = new LinkedHashMap<PartitionId, List<Request>>();
    var outer = gathering.get();
    gathering.set(all);
    try {
      asking.run();
    } finally {
      gathering.set(outer);
      all.forEach(this::offer);
    }
  }

  private void offer(PartitionId partition, List<Request> requests) {
    keepers
        .offer(partition, keeper -> requests.forEach(keeper::take))
        .ifPresent(fault -> requests.forEach(request -> request.fail(fault)));
  }

  /** Refuses later questions, and completes when the changes under way have ended. */
  public CompletionStage<Void> close() {
    exchange.close();
    return keepers.close(clustered);
  }

  /** Answers all who still wait. For when the stage has stopped. */
  public void release() {
    stopped = true;
    var fault = new Fault(Fault.Kind.OUTCOME_UNKNOWN, "The engine stopped before it had answered.");
    pending.stream()
        .sorted(Comparator.comparingLong(each -> each.number))
        .forEach(each -> each.failed(fault));
  }

  private static Fault closed() {
    return new Fault(Fault.Kind.CLOSED, "The engine is closed.");
  }

  private final class Pending implements Reply<Answer> {
    final CompletableFuture<Answer> answer = new CompletableFuture<>();
    final long number;

    Pending(long number) {
      this.number = number;
    }

    @Override
    public void last(Answer given) {
      pending.remove(this);
      answer.complete(given);
    }

    @Override
    public void failed(Fault fault) {
      pending.remove(this);
      answer.completeExceptionally(fault);
    }
  }

  private final class Door implements Protocol.Server<Question, Answer> {
    @Override
    public Cancellable serve(PartitionId partition, Question question, Reply<Answer> reply) {
      var request = new Request(question, reply);
      var gathered = gathering.get();
      if (gathered == null) {
        offer(partition, List.of(request));
      } else {
        gathered.computeIfAbsent(partition, first -> new ArrayList<>()).add(request);
      }
      return () -> keepers.offer(partition, keeper -> keeper.withdraw(request));
    }

    @Override
    public Optional<Fault> check(PartitionId partition, Question question) {
      boolean ofSnapshots =
          question instanceof Question.Save
              || question instanceof Question.Load
              || question instanceof Question.Forget;
      var name = catalog.state().topic(partition.topicId()).map(TopicInfo::name).orElse("");
      return name.equals(partition.topic())
              && (ofSnapshots ? name.equals(SNAPSHOTS) : name.startsWith(EVENTS))
          ? Optional.empty()
          : Optional.of(
              new Fault(Fault.Kind.INVALID, "Partition " + partition + " is not such a journal."));
    }

    @Override
    public int bytesOf(Question question) {
      return question.sizeBytes();
    }

    @Override
    public Question again(Question question) {
      return question instanceof Question.Append append
          ? new Question.Append(append.key(), append.after(), append.events(), true)
          : question;
    }
  }
}
