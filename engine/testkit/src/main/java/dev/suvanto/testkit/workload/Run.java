package dev.suvanto.testkit.workload;

import dev.suvanto.CommitMode;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicPartition;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.history.History;
import dev.suvanto.testkit.history.Observer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * One run of a workload on engines that share a clock, with its clients dealt out among them. The
 * clients act on timers. The test's thread moves the clock and causes the incidents, since those
 * wait for the engine.
 */
final class Run {
  private static final Duration ROUND = Duration.ofMillis(100);

  private record Step(Duration time, int order, Runnable action) {}

  private record Seat(String group, TopicPartition partition) {}

  private final Workload workload;
  private final TestEngine first;
  private final Scene scene;
  private final SplittableRandom random;
  private final Site site;
  private final TransactionalClients transactional;
  private final List<ReadingClient> readers = new ArrayList<>();
  private final List<TableClient> tables = new ArrayList<>();
  private final Map<Seat, ReadingClient.Session> owners = new HashMap<>();
  private final Queue<Step> agenda =
      new PriorityQueue<>(Comparator.comparing(Step::time).thenComparingInt(Step::order));
  private int planned;
  private int clients;

  /** {@code first} keeps the time, and audits. */
  Run(Workload workload, TestEngine first, Function<Scene, Site> siteOf, History history) {
    this.workload = workload;
    this.first = first;
    random = new SplittableRandom(workload.seed());
    for (var spec : workload.topics()) {
      history.topic(spec);
      first.await(first.engine().topic(spec).ready());
    }
    scene = new Scene(first, history, workload.topics());
    site = siteOf.apply(scene);
    transactional = new TransactionalClients(scene, this::nextHost);
  }

  /** Loads, heals and audits. The history is then ready for the checker. */
  Result play() {
    try {
      begin();
      load();
      heal();
      audit();
      return scene.meter.result(scene.history, first.isSimulated());
    } finally {
      scene.calmDown();
      readers.forEach(ReadingClient::dismiss);
      tables.forEach(TableClient::dismiss);
      transactional.dismiss();
    }
  }

  private void begin() {
    for (var writer : workload.writers()) {
      var host = nextHost();
      host.add(
          new WritingClient(
              "writer" + clients, writer, host, scene, random.split(), workload.length()));
    }
    transactional.begin(workload, random);
    workload.consumers().forEach(this::addReader);
    for (var topic : workload.tables()) {
      var host = nextHost();
      var table = new TableClient(topic, host, scene, random.split());
      tables.add(table);
      host.add(table);
    }
    for (var due : workload.incidents()) {
      int pick = random.nextInt(Integer.MAX_VALUE);
      plan(
          due.time(),
          () -> plan(due.time().plus(due.incident().length()), due.incident().begin(hostAt(pick))));
    }
    plan(ROUND, this::makeRound);
  }

  private void load() {
    while (agenda.element().time().compareTo(workload.length()) <= 0) {
      var step = agenda.remove();
      advanceTo(step.time());
      step.action().run();
    }
    advanceTo(workload.length());
    scene.meter.loadEnded();
  }

  private void heal() {
    scene.calmDown();
    site.heal();
  }

  private void audit() {
    var audit = new Audit(first, scene);
    for (var gone : List.copyOf(readers)) {
      var consumer = gone.consumer();
      if (consumer.group().isPresent()
          && readers.stream().noneMatch(other -> standsIn(other, consumer))) {
        addReader(
            Consumer.member(consumer.topic(), consumer.group().get()).commit(consumer.commit()));
        first.advance(Duration.ZERO);
      }
    }
    scene.topics().forEach(audit::probe);
    audit.demand(
        "a consumer has not subscribed",
        () ->
            readers.stream()
                .allMatch(reader -> !reader.isWanted() || reader.session().isPresent()));
    audit.demand("requests have had no answer", scene::isAnswered);
    transactional.demandProgress(audit);
    readers.stream()
        .flatMap(reader -> reader.consumer().group().stream())
        .distinct()
        .forEach(group -> audit.awaitGroup(group, commitsByHand(group)));
    scene.history.healed();
    transactional.awaitEnds(audit);
    readers.stream()
        .filter(reader -> reader.isWanted() && reader.consumer().group().isEmpty())
        .forEach(audit::awaitReader);
    takeCensus();
    scene.topics().forEach(audit::readBack);
    tables.forEach(TableClient::audit);
    audit.demand("requests have had no answer", scene::isAnswered);
    scene.rethrow();
    scene.history.finished();
    site.verify();
  }

  private boolean commitsByHand(String group) {
    return workload.consumers().stream()
        .anyMatch(
            each -> each.group().equals(Optional.of(group)) && each.commit() == CommitMode.BY_HAND);
  }

  private static boolean standsIn(ReadingClient other, Consumer consumer) {
    return other.isWanted()
        && other.consumer().group().equals(consumer.group())
        && other.consumer().topic().equals(consumer.topic());
  }

  private void addReader(Consumer consumer) {
    var host = nextHost();
    var reader = new ReadingClient("consumer" + clients, consumer, host, scene);
    readers.add(reader);
    host.add(reader);
  }

  private Host nextHost() {
    return hostAt(clients++);
  }

  private Host hostAt(int number) {
    return site.hosts().get(number % site.hosts().size());
  }

  private void plan(Duration time, Runnable action) {
    agenda.add(new Step(time, planned++, action));
  }

  private void advanceTo(Duration time) {
    var wait = time.minus(scene.elapsed());
    first.advance(wait.isNegative() ? Duration.ZERO : wait);
    scene.rethrow();
  }

  private void makeRound() {
    takeCensus();
    site.tend();
    plan(scene.elapsed().plus(ROUND), this::makeRound);
  }

  private void takeCensus() {
    Set<Suvanto> living =
        Set.copyOf(site.hosts().stream().flatMap(host -> host.life().stream()).toList());
    var held = new HashMap<Observer, Set<TopicPartition>>();
    for (var reader : readers) {
      var group = reader.consumer().group();
      var session = reader.session().filter(present -> living.contains(present.life));
      if (group.isPresent() && session.isPresent()) {
        var assignment = session.get().subscription.assignment();
        held.put(session.get().observer, assignment);
        for (var partition : assignment) {
          var before = owners.put(new Seat(group.get(), partition), session.get());
          if (before != null && !before.equals(session.get()) && living.contains(before.life)) {
            scene.meter.count(Occurrence.HAND_OVER);
          }
        }
      }
    }
    scene.history.assignments(held);
  }
}
