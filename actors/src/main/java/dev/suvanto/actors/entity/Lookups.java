package dev.suvanto.actors.entity;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.persistence.journal.Event;
import dev.suvanto.persistence.journal.Heads;
import dev.suvanto.persistence.journal.Label;
import dev.suvanto.persistence.journal.SnapshotHead;
import dev.suvanto.persistence.journal.StoredEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers the questions that only read, and holds those that wait for an event. */
final class Lookups {
  private static final int SCAN_BYTES = 256 << 10;
  private static final int MAX_KEYS = 32_768;

  /** What a question waits for: an event of one entity, with one tag, or of any kind. */
  private record Cue(boolean ofEntity, @Nullable String name) {
    static final Cue ANY = new Cue(false, null);

    static Cue of(Question question) {
      if (question instanceof Question.Recall recall) {
        return new Cue(true, recall.key());
      }
      return question instanceof Question.Scan scan && scan.selection() instanceof Question.Tag tag
          ? new Cue(false, tag.tag())
          : ANY;
    }
  }

  private final Pages pages;
  private final Heads heads;
  private final Executor self;
  private final Consumer<Request> again;
  private final Map<Cue, Set<Request>> waiting = new LinkedHashMap<>();
  private final Set<Request> reading = new LinkedHashSet<>();

  Lookups(Pages pages, Heads heads, Executor self, Consumer<Request> again) {
    this.pages = pages;
    this.heads = heads;
    this.self = self;
    this.again = again;
  }

  /**
   * Decides from the heads as they are, and gives the step to take when the log is stored up to
   * {@code endOffset}. It gives none for a question that waits.
   */
  Optional<Runnable> plan(Request request, long endOffset) {
    if (request.question instanceof Question.Recall recall) {
      return recall(recall, request);
    }
    if (request.question instanceof Question.Scan scan) {
      return scan(scan, request, endOffset);
    }
    if (request.question instanceof Question.Load load) {
      var found = newest(load.key(), load.criteria());
      return found.isEmpty()
          ? answering(request, Answer.DONE)
          : Optional.of(() -> read(request, pages.snapshot(found.get()), snapshot -> snapshot));
    }
    return answering(request, keys((Question.ListKeys) request.question));
  }

  /**
   * Gives the step that answers a repeated write which another writer has passed. Its first try may
   * have been stored before that writer recovered, and then it must not be called refused.
   */
  Runnable confirm(Question.Append append, Request request, Fault conflict) {
    var last = append.events().get(append.events().size() - 1);
    long number = last.sequenceNr();
    var recall = new Question.Recall(append.key(), number, number, Question.Recall.HEAD, false);
    var walk = new Walk(pages, recall, heads.eventsOf(append.key()));
    return () ->
        read(
            request,
            walk.page(),
            page -> {
              var found = ((Answer.Page) page).events();
              if (found.isEmpty() || !found.get(0).event().writer().equals(last.writer())) {
                throw conflict;
              }
              return Answer.DONE;
            });
  }

  /** Has the questions that waited for these events decided again. */
  void appended(String key, List<Event> events, long firstOffset) {
    if (!waiting.isEmpty()) {
      wake(Cue.ANY, firstOffset);
      wake(new Cue(true, key), firstOffset);
      events.forEach(event -> event.tags().forEach(tag -> wake(new Cue(false, tag), firstOffset)));
    }
  }

  void withdraw(Request request) {
    waiting.computeIfPresent(
        Cue.of(request.question), (cue, all) -> all.remove(request) && all.isEmpty() ? null : all);
  }

  void end(Fault why) {
    waiting.values().forEach(all -> all.forEach(request -> request.fail(why)));
    waiting.clear();
    reading.forEach(request -> request.fail(why));
    reading.clear();
  }

  private Optional<SnapshotHead> newest(String key, Question.Criteria criteria) {
    var candidates = heads.snapshotsOf(key, criteria.minSequenceNr(), criteria.maxSequenceNr());
    for (int at = candidates.size() - 1; at >= 0; at--) {
      if (criteria.match(candidates.get(at))) {
        return Optional.of(candidates.get(at));
      }
    }
    return Optional.empty();
  }

  private Optional<Runnable> recall(Question.Recall recall, Request request) {
    var head = heads.eventsOf(recall.key());
    if (recall.waits() && head.highest() < recall.from()) {
      return hold(request);
    }
    var walk = new Walk(pages, recall, head);
    return Optional.of(() -> read(request, walk.page(), page -> page));
  }

  private Optional<Runnable> scan(Question.Scan scan, Request request, long endOffset) {
    if (scan.fromOffset() > endOffset) {
      request.fail(
          new Fault(
              Fault.Kind.INVALID,
              "Journal %s ends at offset %d, and a query cannot resume at %d. If the journal was restored from a backup, clear the query's stored offset."
                  .formatted(pages.partition(), endOffset, scan.fromOffset())));
      return Optional.empty();
    }
    long from = Math.max(scan.fromOffset(), request.quietUntil);
    if (scan.selection() instanceof Question.Tag tag) {
      var span = heads.spanOf(tag.tag()).filter(known -> known.lastOffset() >= scan.fromOffset());
      from = span.isEmpty() ? endOffset : Math.max(from, span.get().firstOffset());
    }
    if (from == endOffset) {
      return scan.waits()
          ? hold(request)
          : answering(request, new Answer.Stretch(List.of(), endOffset, endOffset));
    }
    long fromOffset = from;
    return Optional.of(
        () ->
            read(
                request,
                pages.read(fromOffset, SCAN_BYTES),
                fetched -> select(fetched, scan.selection(), endOffset)));
  }

  private Answer select(FetchResult.Fetched fetched, Question.Selection selection, long endOffset) {
    var events = new ArrayList<StoredEvent>();
    for (var batch : fetched.batches()) {
      for (var record = batch.records(); !batch.isControl() && record.next(); ) {
        if (record.offset() < fetched.fromOffset()) {
          continue;
        }
        var key = Label.keyOf(record);
        if (selection instanceof Question.Slices slices && !slices.hold(key)) {
          continue;
        }
        var label = Label.of(record);
        if ((!(selection instanceof Question.Tag tag) || label.tags().contains(tag.tag()))
            && label.sequenceNr() > heads.eventsOf(key).deletedTo()) {
          events.add(label.event(key, record));
        }
      }
    }
    return new Answer.Stretch(events, fetched.next().offset(), endOffset);
  }

  private Answer keys(Question.ListKeys list) {
    int limit = Math.min(list.limit(), MAX_KEYS);
    var first = new PriorityQueue<String>(Comparator.reverseOrder());
    heads
        .keys()
        .filter(key -> list.after().isEmpty() || key.compareTo(list.after().get()) > 0)
        .forEach(
            key -> {
              first.add(key);
              if (first.size() > limit) {
                first.remove();
              }
            });
    return new Answer.Keys(first.stream().sorted().toList());
  }

  private <T> void read(Request request, CompletionStage<T> result, Function<T, Answer> answer) {
    reading.add(request);
    result
        .thenApplyAsync(answer, self)
        .whenComplete(
            (given, failure) ->
                self.execute(
                    () -> {
                      reading.remove(request);
                      if (failure == null) {
                        request.answer(given);
                      } else {
                        request.fail(Pages.explain(pages.partition(), failure));
                      }
                    }));
  }

  private static Optional<Runnable> answering(Request request, Answer answer) {
    return Optional.of(() -> request.answer(answer));
  }

  private Optional<Runnable> hold(Request request) {
    waiting.computeIfAbsent(Cue.of(request.question), cue -> new LinkedHashSet<>()).add(request);
    return Optional.empty();
  }

  private void wake(Cue cue, long offset) {
    var woken = waiting.remove(cue);
    if (woken != null) {
      woken.forEach(request -> request.quietUntil = offset);
      woken.forEach(again);
    }
  }
}
