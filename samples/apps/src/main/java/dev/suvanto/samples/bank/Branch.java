package dev.suvanto.samples.bank;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Entry;
import dev.suvanto.Journal;
import dev.suvanto.JournalQueries;
import dev.suvanto.OnError;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.NodeDescription;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.persistence.query.Offset;

/**
 * One node of the bank: {@code DIRECTORY FOUND NODES ADDRESS SEED...}. It makes random transfers
 * and prints each receipt, until a line of input stops it. At the next line it prints the balances.
 */
public final class Branch {
  static final int ACCOUNTS = 20;

  private static final Duration ASK = Duration.ofSeconds(2);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final ActorSystem<?> system;
  private final ClusterSharding sharding;
  private final Suvanto engine;
  private final TopicSpec<String, Account.Event> events;

  private Branch(ActorSystem<?> system) {
    this.system = system;
    engine = Suvanto.get(system);
    events = Journal.topic(system, "Account", Account.Event.class);
    sharding = ClusterSharding.get(system);
    sharding.init(Entity.of(Account.TYPE, context -> new Account(context.getEntityId())));
  }

  public static void main(String[] arguments) throws IOException {
    var address = arguments[3].split(":", -1);
    var seeds = Stream.of(arguments).skip(4).map(seed -> "pekko://bank@" + seed).toList();
    var own =
        Map.of(
            "suvanto.directory", arguments[0],
            "suvanto.cluster.found", arguments[1],
            "pekko.remote.artery.canonical.hostname", address[0],
            "pekko.remote.artery.canonical.port", address[1],
            "pekko.cluster.seed-nodes", seeds);
    var config = ConfigFactory.parseMap(own).withFallback(ConfigFactory.load("bank"));
    var branch = new Branch(ActorSystem.create(Behaviors.empty(), "bank", config));
    var stop = new CompletableFuture<Void>();
    var audit = new CompletableFuture<Void>();
    new Thread(() -> branch.run(Integer.parseInt(arguments[2]), stop, audit)).start();
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (var order = stop; input.readLine() != null; order = audit) {
      order.complete(null);
    }
    Runtime.getRuntime().halt(0); // Whoever started this branch has gone.
  }

  private void run(int nodes, Future<?> stop, CompletableFuture<?> audit) {
    persevere(() -> engine.admin().listNodes().thenApply(all -> require(voters(all) >= nodes)));
    accounts().forEach(id -> persevere(() -> ask(id, Account.Open::new)));
    deliverTransfers();
    var random = new SplittableRandom();
    while (!stop.isDone()) {
      transfer(random);
    }
    System.out.println("stopped");
    audit.join();
    persevere(this::allDelivered);
    var balances = persevere(() -> engine.table(events).ready());
    for (var id : accounts()) {
      long balance = balances.get(id).orElseThrow().balance();
      var state = persevere(() -> ask(id, Account.Open::new));
      System.out.printf("balance %s %d %d %d%n", id, state.events(), state.balance(), balance);
    }
  }

  /** The journal is the outbox: whatever an account has sent is delivered, at least once. */
  private void deliverTransfers() {
    engine
        .topic(events)
        .group("courier")
        .parallelism(ACCOUNTS)
        .onError(OnError.stopPartition().retries(Integer.MAX_VALUE).backOff(PAUSE, PAUSE))
        .forEachAsync(this::deliver);
  }

  private CompletionStage<?> deliver(Entry<String, Account.Event> entry) {
    if (!(entry.value() instanceof Account.Sent sent)) {
      return completedFuture(null);
    }
    var from = requireNonNull(entry.key());
    long number = Journal.sequenceNr(entry);
    return ask(sent.to(), replyTo -> new Account.Receive(from, number, sent.cents(), replyTo));
  }

  private void transfer(SplittableRandom random) {
    var from = accounts().get(random.nextInt(ACCOUNTS));
    var to = accounts().get(random.nextInt(ACCOUNTS));
    long cents = 1L + random.nextInt(500);
    ask(from, replyTo -> new Account.Send(to, cents, replyTo))
        .thenAccept(state -> System.out.println("receipt " + from + " " + state.events()))
        .exceptionally(unanswered -> null) // It has been sent or not, and either keeps the total.
        .toCompletableFuture()
        .join();
  }

  /** Fails while a transfer is on its way. */
  private CompletionStage<Boolean> allDelivered() {
    var queries = JournalQueries.get(system);
    return queries
        .<Account.Event>currentEventsBySlices("Account", 0, 1023, Offset.noOffset())
        .map(envelope -> envelope.getEvent())
        .runFold(0L, (onTheWay, event) -> onTheWay + count(event), system)
        .thenApply(onTheWay -> require(onTheWay <= 0));
  }

  private static int count(Account.Event event) {
    return event instanceof Account.Sent ? 1 : event instanceof Account.Received ? -1 : 0;
  }

  private CompletionStage<Account.State> ask(
      String id, Function<ActorRef<Account.State>, Account.Command> command) {
    return sharding.entityRefFor(Account.TYPE, id).ask(command::apply, ASK);
  }

  private static List<String> accounts() {
    return IntStream.range(0, ACCOUNTS).mapToObj(number -> "account-" + number).toList();
  }

  private static long voters(List<NodeDescription> nodes) {
    return nodes.stream().filter(NodeDescription::voter).count();
  }

  private static boolean require(boolean holds) {
    if (!holds) {
      throw new IllegalStateException("Not yet");
    }
    return true;
  }

  private <T> T persevere(Callable<CompletionStage<T>> attempt) {
    return Patterns.retry(attempt, Integer.MAX_VALUE, PAUSE, system).toCompletableFuture().join();
  }
}
