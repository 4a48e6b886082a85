package dev.suvanto.engine.journal;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.persistence.journal.StoredEvent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * One entity's events, oldest first. The journal leads from each event to the one before it, so a
 * history of several pages is walked back once, noting only where each page starts, and then
 * fetched again in order. That reads an event twice at most, and holds one page.
 */
final class EntityCursor extends Cursor<StoredEvent> {
  /** A page that was passed on the way back. */
  private record Passed(long startOffset, long from, long to) {}

  private final JournalClient client;
  private final PartitionId partition;
  private final String key;
  private final boolean live;
  private final Deque<Passed> passed = new ArrayDeque<>();
  private final long to;
  private long from;
  private long startOffset = Question.Recall.HEAD;
  private long highest;
  private boolean ended;

  EntityCursor(
      JournalClient client, PartitionId partition, String key, long from, long to, boolean live) {
    this.client = client;
    this.partition = partition;
    this.key = key;
    this.from = Math.max(from, 1);
    this.to = to;
    this.live = live;
    ended = this.from > to;
  }

  @Override
  CompletionStage<Optional<List<StoredEvent>>> next() {
    if (startOffset == StoredEvent.NO_OFFSET && !passed.isEmpty()) {
      var page = passed.pop();
      return ask(new Question.Recall(key, page.from, page.to, page.startOffset, false))
          .thenApply(again -> Optional.of(again.events()));
    }
    if (startOffset == StoredEvent.NO_OFFSET) {
      ended = !live || highest >= to;
      from = Math.max(from, highest + 1);
      startOffset = Question.Recall.HEAD;
    }
    if (ended) {
      return end();
    }
    boolean waits = live && startOffset == Question.Recall.HEAD;
    return ask(new Question.Recall(key, from, to, startOffset, waits)).thenApply(this::take);
  }

  private Optional<List<StoredEvent>> take(Answer.Page page) {
    var events = page.events();
    if (startOffset == Question.Recall.HEAD) {
      highest = page.highest();
    }
    startOffset = page.earlierOffset();
    if (startOffset == StoredEvent.NO_OFFSET) {
      return Optional.of(events);
    }
    var last = events.get(events.size() - 1);
    passed.push(new Passed(last.offset(), events.get(0).sequenceNr(), last.sequenceNr()));
    return Optional.of(List.of());
  }

  private CompletionStage<Answer.Page> ask(Question.Recall recall) {
    return await(client.ask(partition, recall)).thenApply(Answer.Page.class::cast);
  }
}
