package dev.suvanto.engine.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.persistence.journal.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random changes, purges, kills and power cuts, against a model of what was acknowledged. */
class JournalModelTest {
  private static final List<String> KEYS = List.of("a", "b", "c", "d", "é", "");

  private static final class Model {
    final List<String> events = new ArrayList<>();
    final TreeMap<Long, String> snapshots = new TreeMap<>();
    long deletedTo;
  }

  private final Map<String, Model> models = new TreeMap<>();
  private Books books;
  private Random random;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theJournalHoldsWhatWasAcknowledged(long seed) {
    random = new Random(seed);
    books = new Books(seed, "suvanto.journal { partitions = 2, checkpoint-after = 2k }");
    KEYS.forEach(key -> models.put(key, new Model()));
    for (int step = 0; step < 150; step++) {
      var key = KEYS.get(random.nextInt(KEYS.size()));
      switch (random.nextInt(20)) {
        case 0 -> books.purge();
        case 1 -> books.simulated.restart();
        case 2, 3 -> interrupt(key);
        case 4, 5 -> delete(key);
        case 6, 7, 8 -> save(key);
        case 9 -> forget(key);
        case 10, 11 -> check(key);
        default -> appendTogether();
      }
    }
    books.purge();
    books.simulated.powerCut();
    KEYS.forEach(this::check);
    var tagged = books.scan(new Question.Tag("odd"));
    models.forEach(
        (key, model) ->
            assertThat(tagged.stream().filter(e -> e.key().equals(key)).map(e -> e.sequenceNr()))
                .containsExactlyElementsOf(
                    LongStream.rangeClosed(model.deletedTo + 1, model.events.size())
                        .filter(number -> number % 2 == 1)
                        .boxed()
                        .toList()));
  }

  private List<Event> next(Model model) {
    var events = new ArrayList<Event>();
    for (int count = 1 + random.nextInt(4); events.size() < count; ) {
      long number = model.events.size() + events.size() + 1L;
      events.add(Books.event(number, text(), number % 2 == 1 ? "odd" : "even"));
    }
    return events;
  }

  private String text() {
    return random.nextLong() + ".".repeat(random.nextInt(40) == 0 ? 600_000 : random.nextInt(200));
  }

  private static void adopt(Model model, List<Event> events) {
    events.forEach(event -> model.events.add(new String(event.value(), UTF_8)));
  }

  private void appendTogether() {
    var writes = new ArrayList<CompletionStage<Answer>>();
    models.forEach(
        (key, model) -> {
          if (random.nextBoolean()) {
            var events = next(model);
            writes.add(books.append(key, events));
            adopt(model, events);
          }
        });
    writes.forEach(books.simulated::await);
  }

  /** The disk stops at some step of a write, of which all must then be there, or nothing. */
  private void interrupt(String key) {
    var model = models.get(key);
    var events = next(model);
    books.highest(key);
    books.simulated.storage().haltAfter(random.nextInt(4));
    var write = books.append(key, events).toCompletableFuture();
    books.simulated.settle();
    boolean acknowledged = write.isDone() && !write.isCompletedExceptionally();
    if (random.nextBoolean()) {
      books.simulated.crash();
    } else {
      books.simulated.powerCut();
    }
    if (acknowledged || books.highest(key) > model.events.size()) {
      adopt(model, events);
    }
    check(key);
  }

  private void delete(String key) {
    var model = models.get(key);
    long to = random.nextInt(model.events.size() + 3);
    books.simulated.await(books.deleteTo(key, to));
    model.deletedTo = Math.max(model.deletedTo, Math.min(to, model.events.size()));
  }

  private void save(String key) {
    long number = random.nextInt(8);
    var text = text();
    var save = new Question.Save(key, number, 7, text.getBytes(UTF_8));
    books.simulated.await(books.ofSnapshots(key, save));
    models.get(key).snapshots.put(number, text);
  }

  private void forget(String key) {
    long from = random.nextInt(8);
    long to = from + random.nextInt(4);
    var forget = new Question.Forget(key, new Question.Criteria(from, to, 0, 7));
    books.simulated.await(books.ofSnapshots(key, forget));
    models.get(key).snapshots.subMap(from, true, to, true).clear();
  }

  private void check(String key) {
    var model = models.get(key);
    assertThat(books.highest(key)).isEqualTo(model.events.size());
    assertThat(books.replay(key, 0, Long.MAX_VALUE).stream().map(Books::text).toList())
        .isEqualTo(model.events.subList((int) model.deletedTo, model.events.size()));
    for (long most = 0; most < 8; most++) {
      var load = new Question.Load(key, new Question.Criteria(0, most, 0, 7));
      var found =
          books.simulated.await(books.ofSnapshots(key, load)) instanceof Answer.Snapshot snapshot
              ? Map.entry(snapshot.sequenceNr(), new String(snapshot.value(), UTF_8))
              : null;
      assertThat(found).isEqualTo(model.snapshots.floorEntry(most));
    }
  }
}
