package dev.suvanto.engine.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.SimulatedEngine;
import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Entities;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.persistence.journal.Event;
import dev.suvanto.persistence.journal.StoredEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The journal of a simulated engine, asked as the plugins ask it. */
final class Books {
  static final String TOPIC = EntityId.topicOf("Book");
  static final Question.Criteria ANY =
      new Question.Criteria(0, Long.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE);

  final SimulatedEngine simulated;

  Books(long seed, String settings) {
    simulated = new SimulatedEngine(seed, 0, settings);
  }

  JournalClient client() {
    return new JournalClient(simulated.context());
  }

  static Event event(long sequenceNr, String text, String... tags) {
    return new Event(sequenceNr, "writer", List.of(tags), new byte[0], text.getBytes(UTF_8));
  }

  static String text(StoredEvent stored) {
    return new String(stored.event().value(), UTF_8);
  }

  CompletionStage<Answer> append(String key, List<Event> events) {
    long after = events.get(0).sequenceNr() - 1;
    return client().write(TOPIC, key, new Question.Append(key, after, events, false));
  }

  CompletionStage<Answer> deleteTo(String key, long sequenceNr) {
    return client().write(TOPIC, key, new Question.DeleteTo(key, sequenceNr));
  }

  CompletionStage<Answer> ofSnapshots(String key, Question question) {
    return client().write(Entities.SNAPSHOTS, key, question);
  }

  long highest(String key) {
    return simulated.await(client().highest("Book|" + key));
  }

  List<StoredEvent> replay(String key, long from, long to) {
    return simulated
        .await(client().locate(TOPIC, key))
        .map(at -> drain(new EntityCursor(client(), at, key, from, to, false)))
        .orElse(List.of());
  }

  List<StoredEvent> scan(Question.Selection selection) {
    return simulated.await(client().node().entities().topic(TOPIC)).partitionIds().stream()
        .flatMap(at -> drain(new ScanCursor(client(), at, selection, 0, false)).stream())
        .toList();
  }

  void purge() {
    for (var topic : List.of(TOPIC, Entities.SNAPSHOTS)) {
      simulated.await(client().node().entities().topic(topic));
      simulated.await(simulated.engine().admin().compact(topic));
    }
  }

  private List<StoredEvent> drain(Cursor<StoredEvent> cursor) {
    var events = new ArrayList<StoredEvent>();
    var page = simulated.await(cursor.next());
    for (; page.isPresent(); page = simulated.await(cursor.next())) {
      events.addAll(page.get());
    }
    return events;
  }
}
