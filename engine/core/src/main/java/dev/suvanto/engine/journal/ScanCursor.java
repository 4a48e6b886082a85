package dev.suvanto.engine.journal;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.persistence.journal.StoredEvent;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** The selected events of one partition, in the order of its log. */
final class ScanCursor extends Cursor<StoredEvent> {
  private final JournalClient client;
  private final PartitionId partition;
  private final Question.Selection selection;
  private final boolean live;
  private long nextOffset;
  private long endOffset = Long.MAX_VALUE;

  ScanCursor(
      JournalClient client,
      PartitionId partition,
      Question.Selection selection,
      long fromOffset,
      boolean live) {
    this.client = client;
    this.partition = partition;
    this.selection = selection;
    this.live = live;
    nextOffset = fromOffset;
  }

  @Override
  CompletionStage<Optional<List<StoredEvent>>> next() {
    if (nextOffset >= endOffset) {
      return end();
    }
    return await(client.ask(partition, new Question.Scan(nextOffset, selection, live)))
        .thenApply(
            answer -> {
              var stretch = (Answer.Stretch) answer;
              nextOffset = stretch.nextOffset();
              if (!live) {
                endOffset = Math.min(endOffset, stretch.endOffset());
              }
              return Optional.of(stretch.events());
            });
  }
}
