package dev.suvanto.engine.table;

import dev.suvanto.HistoryGoneException;
import dev.suvanto.actors.partition.FetchResult.Fetched;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.engine.table.Replay.Answered;
import dev.suvanto.engine.table.Replay.Heard;
import dev.suvanto.engine.table.Replay.Verdict;
import dev.suvanto.engine.table.Request.ReadHistory;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Answers reads as of an earlier time, each by a replay of its own. They take turns, so that many
 * of them need no more memory than one.
 */
final class HistoryActor implements Actor<HistoryActor.Command> {
  sealed interface Command permits Read, Heard, Surveyed {}

  record Read(ReadHistory request, Layout layout) implements Command {}

  /** All partitions, before the first read in the queue starts or starts over. */
  private record Surveyed(Layout layout, List<PartitionStatus> statuses) implements Command {}

  private final TopicSource source;
  private final Ref<Command> self;
  private final Queue<Read> reads = new ArrayDeque<>();
  private @Nullable Replay replay;

  HistoryActor(TopicSource source, Ref<Command> self) {
    this.source = source;
    this.self = self;
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Read read) {
      reads.add(read);
      if (reads.size() == 1) {
        survey(read.layout());
      }
      return;
    }
    if (command instanceof Heard heard && heard.replay() != replay) {
      return;
    }
    var request = reads.element().request();
    try {
      if (request.answer().isDone()) {
        moveOn();
      } else if (command instanceof Surveyed surveyed) {
        onSurveyed(request, surveyed);
      } else if (command instanceof Heard heard) {
        onHeard(request, heard);
      }
    } catch (RuntimeException | OutOfMemoryError failure) {
      moveOn();
      fail(request, failure);
    }
  }

  @Override
  public void stopped() {
    dropReplay();
  }

  private void survey(Layout layout) {
    dropReplay();
    var request = reads.element().request();
    source
        .describeFirst(layout.partitions())
        .whenComplete(
            (statuses, failure) -> {
              if (failure != null) {
                fail(request, failure);
              }
              self.tell(new Surveyed(layout, failure == null ? statuses : List.of()));
            });
  }

  private void onSurveyed(ReadHistory request, Surveyed surveyed) {
    long earliestMs =
        surveyed.statuses().stream().mapToLong(PartitionStatus::historyStartMs).max().orElseThrow();
    long askedMs = request.filter().maxTimestampMs();
    if (askedMs >= earliestMs) {
      replay = new Replay(source, surveyed.layout(), request.filter(), self::tell).start();
      return;
    }
    var earliest = Instant.ofEpochMilli(earliestMs);
    var message =
        "The table of topic '%s' cannot be read as of %s: compaction or retention has removed records that this needs. The earliest time that can be answered is %s. To keep more history, raise min.compaction.lag.ms or retention.ms."
            .formatted(source.topic().name(), Instant.ofEpochMilli(askedMs), earliest);
    request.answer().completeExceptionally(new HistoryGoneException(message, earliest));
    moveOn();
  }

  private void onHeard(ReadHistory request, Heard heard) {
    var contents = heard.replay().contents();
    if (heard.event() instanceof Answered answered
        && answered.result() instanceof Fetched fetched
        && fetched.status().historyStartMs() > request.filter().maxTimestampMs()) {
      survey(contents.layout);
      return;
    }
    var verdict = heard.replay().hear(heard.event(), null);
    if (verdict != Verdict.GOES_ON) {
      survey(verdict == Verdict.SCATTERED ? contents.layout.scatter() : contents.layout);
    } else if (heard.replay().isLoaded()) {
      if (contents.needsExpiry()) {
        contents.expire();
      }
      contents.share();
      request.answer().complete(contents);
      moveOn();
    }
  }

  private void fail(ReadHistory request, Throwable failure) {
    request.answer().completeExceptionally(source.explain("cannot read its history", failure));
  }

  private void moveOn() {
    dropReplay();
    reads.remove();
    if (!reads.isEmpty()) {
      survey(reads.element().layout());
    }
  }

  private void dropReplay() {
    if (replay != null) {
      replay.cancel();
      replay = null;
    }
  }
}
