package dev.suvanto.actors.entity;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.journal.Heads;
import dev.suvanto.persistence.journal.Scribe;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One journal partition in one leader epoch. It decides each question from the heads, which run
 * ahead of the log, and answers once the log has caught up with them. While one write is on its way
 * to the disk the next gathers, so entities share batches and forces with no timer.
 *
 * <p>All its steps run in its keeper.
 */
final class Book {
  /** What a question takes while it waits, beside its events or snapshot. */
  private static final int REQUEST_BYTES = 256;

  private record Due(long endOffset, int bytes, Request request, Runnable step) {}

  private final Clock clock;
  private final EntitySettings settings;
  private final Pages pages;
  private final Heads heads;
  private final Scribe scribe;
  private final Executor self;
  private final Lookups lookups;
  private final Queue<Due> due = new ArrayDeque<>();
  private final CompletableFuture<Void> over = new CompletableFuture<>();
  private long sentOffset;
  private long storedOffset;
  private long waitingBytes;
  private boolean flushing;
  private @Nullable Fault finishing;
  private @Nullable Fault ended;

  Book(
      Clock clock,
      EntitySettings settings,
      Pages pages,
      Heads heads,
      long endOffset,
      Executor self) {
    this.clock = clock;
    this.settings = settings;
    this.pages = pages;
    this.heads = heads;
    this.self = self;
    sentOffset = endOffset;
    storedOffset = endOffset;
    scribe = new Scribe(heads, endOffset, settings.checkpointAfterBytes(), this::send);
    lookups = new Lookups(pages, heads, self, this::serve);
  }

  static Fault interrupted(PartitionId partition, String why) {
    return new Fault(
        Fault.Kind.NOT_LEADER, "Journal %s did not answer: %s.".formatted(partition, why));
  }

  int leaderEpoch() {
    return pages.leaderEpoch();
  }

  boolean isOver() {
    return ended != null;
  }

  CompletionStage<Void> whenOver() {
    return over;
  }

  void serve(Request request) {
    try {
      if (!request.isOver()) {
        decide(request);
      }
    } catch (RuntimeException e) {
      // The heads may be half changed, but only this question is to blame.
      request.fail(Fault.of(e));
      end(interrupted(pages.partition(), e.toString()));
    }
  }

  private void decide(Request request) {
    var question = request.question;
    if (ended != null) {
      request.fail(ended);
    } else if (waitingBytes > settings.maxWaitingBytes()) {
      request.fail(
          new Fault(
              Fault.Kind.UNAVAILABLE,
              "Journal %s has suvanto.journal.max-waiting on its way to the disk, and took no more. Persist less at once, or raise that setting."
                  .formatted(pages.partition())));
    } else if (question instanceof Question.Append append) {
      append(append, request);
    } else if (question instanceof Question.DeleteTo delete) {
      scribe.deleteTo(delete.key(), delete.sequenceNr(), clock.nowMs());
      changed(request);
    } else if (question instanceof Question.Save save) {
      scribe.save(save.key(), save.sequenceNr(), save.timestampMs(), save.value(), clock.nowMs());
      changed(request);
    } else if (question instanceof Question.Forget forget) {
      var which = forget.criteria();
      scribe.forget(
          forget.key(), which.minSequenceNr(), which.maxSequenceNr(), which::match, clock.nowMs());
      changed(request);
    } else {
      lookups.plan(request, scribe.endOffset()).ifPresent(read -> whenStored(request, read));
    }
  }

  void withdraw(Request request) {
    lookups.withdraw(request);
  }

  /** Ends once all that was decided is stored. */
  void finish(Fault why) {
    finishing = why;
    if (due.isEmpty()) {
      end(why);
    }
  }

  void end(Fault why) {
    if (ended == null) {
      ended = why;
      due.forEach(waiting -> waiting.request.fail(why));
      due.clear();
      lookups.end(why);
      over.complete(null);
    }
  }

  private void append(Question.Append append, Request request) {
    var head = heads.eventsOf(append.key());
    var events = append.events();
    if (head.highest() <= append.after()) {
      long firstOffset = scribe.endOffset();
      scribe.append(append.key(), events, clock.nowMs());
      changed(request);
      lookups.appended(append.key(), events, firstOffset);
    } else if (append.repeated() && head.endsWith(events.get(events.size() - 1))) {
      changed(request);
    } else {
      var conflict =
          new Fault(
              Fault.Kind.CONFLICT,
              "Another writer has taken it to sequence number %d, and this one had reached %d. Only one actor at a time may have a persistence id; this one must recover before it writes again."
                  .formatted(head.highest(), append.after()));
      whenStored(
          request,
          append.repeated()
              ? lookups.confirm(append, request, conflict)
              : () -> request.fail(conflict));
    }
  }

  private void changed(Request request) {
    whenStored(request, () -> request.answer(Answer.DONE));
    scribe.checkpointIfDue(clock.nowMs());
  }

  private void whenStored(Request request, Runnable step) {
    if (scribe.endOffset() == storedOffset) {
      step.run();
      return;
    }
    int bytes = REQUEST_BYTES + request.question.sizeBytes();
    waitingBytes += bytes;
    due.add(new Due(scribe.endOffset(), bytes, request, step));
    if (sentOffset == storedOffset && !flushing) {
      // Behind the questions that are already in the mailbox, so that they join the batch.
      flushing = true;
      self.execute(
          () -> {
            flushing = false;
            scribe.flush();
          });
    }
  }

  private void send(Batch batch) {
    if (ended != null) {
      return;
    }
    long startOffset = batch.baseOffset();
    long endOffset = batch.nextOffset();
    sentOffset = endOffset;
    pages.append(
        batch,
        new AppendListener() {
          @Override
          public void stored(long baseOffset, int leaderEpoch) {
            self.execute(() -> onStored(endOffset));
          }

          @Override
          public void failed(Fault fault) {
            self.execute(() -> onFailed(startOffset, fault));
          }
        });
  }

  private void onStored(long endOffset) {
    if (ended != null) {
      return;
    }
    storedOffset = endOffset;
    if (sentOffset == storedOffset) {
      scribe.flush();
    }
    while (!due.isEmpty() && due.element().endOffset <= endOffset) {
      var next = due.element();
      next.step.run();
      due.remove();
      waitingBytes -= next.bytes;
    }
    if (finishing != null && due.isEmpty()) {
      end(finishing);
    }
  }

  private void onFailed(long startOffset, Fault fault) {
    if (fault.kind() == Fault.Kind.DISK_FULL || fault.kind() == Fault.Kind.DAMAGED) {
      // Asking again would not help these. Those before them may yet be stored.
      due.stream()
          .filter(waiting -> waiting.endOffset > startOffset && isChange(waiting.request.question))
          .forEach(waiting -> waiting.request.fail(fault));
    }
    end(interrupted(pages.partition(), String.valueOf(fault.getMessage())));
  }

  private static boolean isChange(Question question) {
    return question instanceof Question.Append
        || question instanceof Question.DeleteTo
        || question instanceof Question.Save
        || question instanceof Question.Forget;
  }
}
