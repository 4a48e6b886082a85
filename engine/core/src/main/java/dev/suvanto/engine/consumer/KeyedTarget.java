package dev.suvanto.engine.consumer;

import dev.suvanto.Entry;
import dev.suvanto.ReadFailedException;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Works on several entries at once, but on those of one partition with equal keys in order.
 *
 * <p>When a partition is held up, the entries before the last one that was started are still
 * handled, and only those after it are returned. So what has been handled is exactly a prefix, and
 * a pause, a drain or a hand-over repeats nothing.
 */
final class KeyedTarget<K, V> implements Target<K, V> {
  private record Key(Feed<?, ?> feed, ByteBuffer bytes) {}

  private final class Job {
    final Ticket<K, V> ticket;
    final Entry<K, V> entry;
    final @Nullable Key key;
    final int sizeBytes;
    final List<DeadLetter> letters;
    int attempts;
    @Nullable Cancellable backOff;

    Job(Run<K, V> run) {
      entry = run.entry();
      var record = run.record();
      byte[] bytes = record.copyKey();
      key = bytes == null ? null : new Key(run.feed, ByteBuffer.wrap(bytes));
      sizeBytes = record.bodyBytes();
      letters = keepsLetters ? List.of(DeadLetter.of(run.feed.id, record)) : List.of();
      ticket = run.defer();
    }
  }

  private final Session<K, V> session;
  private final AsyncTarget.Call<K, V> handler;
  private final Executor threads;
  private final int parallelism;
  private final boolean keepsLetters;
  private final Map<Ticket<K, V>, Job> jobs = new HashMap<>();

  /** The first job of each key is runnable, working or backing off, and the others wait for it. */
  private final Map<Key, Queue<Job>> byKey = new HashMap<>();

  private final Queue<Job> runnable = new ArrayDeque<>();
  private int working;
  private long heldBytes;

  KeyedTarget(Session<K, V> session, AsyncTarget.Call<K, V> handler) {
    this.session = session;
    this.handler = handler;
    threads = session.consumers.engine().stage().executor(Lane.HANDLER);
    parallelism = session.plan.parallelism;
    keepsLetters = session.plan.onError.deadLetterTopic().isPresent();
  }

  @Override
  public long room(Feed<K, V> feed) {
    long share = session.settings.maxUnfinishedEntries() / Math.max(1, session.holdings.size());
    long window = Math.min((long) parallelism * session.settings.lookAhead(), Math.max(1, share));
    return window - feed.tickets.size();
  }

  @Override
  public boolean full() {
    return heldBytes >= session.consumers.budgetBytes();
  }

  @Override
  public void take(Run<K, V> run) {
    session.worker.execute(() -> decode(run));
  }

  private void decode(Run<K, V> run) {
    var decoded = new ArrayList<Job>();
    try {
      while (run.next()) {
        decoded.add(new Job(run));
      }
    } catch (Throwable failure) {
      session.turns.execute(() -> accept(decoded));
      run.fail(failure);
      return;
    }
    session.turns.execute(() -> accept(decoded));
    run.giveBack();
  }

  private void accept(List<Job> decoded) {
    for (var job : decoded) {
      job.ticket.state = Ticket.State.WAITING;
      session.dispatcher.issue(job.ticket);
      if (!job.ticket.feed.flowing) {
        session.dispatcher.close(job.ticket, false);
        continue;
      }
      jobs.put(job.ticket, job);
      heldBytes += job.sizeBytes;
      var sameKey =
          job.key == null ? null : byKey.computeIfAbsent(job.key, key -> new ArrayDeque<>(2));
      if (sameKey == null || sameKey.isEmpty()) {
        runnable.add(job);
      }
      if (sameKey != null) {
        sameKey.add(job);
      }
    }
    startJobs();
  }

  private void startJobs() {
    while (working < parallelism && !runnable.isEmpty()) {
      var job = runnable.remove();
      if (job.ticket.open()) {
        working++;
        job.attempts++;
        job.ticket.state = Ticket.State.WORKING;
        session.ledger.touch(job.ticket.feed);
        threads.execute(() -> work(job));
      } else {
        freeKey(job);
      }
    }
  }

  private void work(Job job) {
    try {
      handler
          .start(job.entry)
          .whenComplete(
              (value, failure) -> {
                if (failure == null) {
                  session.turns.execute(() -> onOutcome(job, new Recovery.Skip()));
                } else {
                  threads.execute(() -> judge(job, failure));
                }
              });
    } catch (Throwable failure) {
      judge(job, failure);
    }
  }

  private void judge(Job job, Throwable thrown) {
    var verdict =
        session.recovery.judge(
            new Failure(
                job.entry.position(),
                1,
                ReadFailedException.Reason.HANDLER,
                Fault.unwrap(thrown),
                job.attempts,
                () -> job.letters));
    session.turns.execute(() -> onOutcome(job, verdict));
  }

  private void onOutcome(Job job, Recovery.Verdict verdict) {
    var feed = job.ticket.feed;
    if (verdict instanceof Recovery.Park park) {
      session.turns.after(
          park.stored(),
          stored -> onOutcome(job, new Recovery.Skip()),
          why -> onOutcome(job, new Recovery.Stop((ReadFailedException) why)));
      return;
    }
    working--;
    if (verdict instanceof Recovery.Retry retry && feed.flowing) {
      job.ticket.state = Ticket.State.WAITING;
      job.ticket.setback =
          Setback.after(job.ticket.setback, job.ticket.offset, retry, session.clock.nowMs());
      job.backOff =
          session.clock.schedule(retry.after(), () -> session.whileRunning(() -> retry(job)));
      session.ledger.touch(feed);
    } else {
      close(job, verdict instanceof Recovery.Skip || session.plan.atMostOnce());
      if (verdict instanceof Recovery.Stop stop) {
        session.traffic.stop(feed, stop.why());
      } else if (verdict instanceof Recovery.Retry) {
        withdraw(feed);
      }
      freeKey(job);
    }
    startJobs();
  }

  private void retry(Job job) {
    if (job.backOff != null) {
      job.backOff = null;
      runnable.add(job);
      startJobs();
    }
  }

  @Override
  public void withdraw(Feed<K, V> feed) {
    long cutOffset = feed.held() ? cutOffset(feed) : 0;
    for (var ticket : List.copyOf(feed.tickets)) {
      var job = jobs.get(ticket);
      if (job != null && ticket.state == Ticket.State.WAITING && ticket.offset >= cutOffset) {
        close(job, false);
        if (job.backOff != null) {
          job.backOff.cancel();
          job.backOff = null;
          runnable.add(job); // Which passes its key on.
        }
      }
    }
    session.turns.execute(this::startJobs);
  }

  /** Where the prefix of a feed that is held up can end. */
  private long cutOffset(Feed<K, V> feed) {
    long cutOffset = feed.failure == null ? 0 : feed.failure.position().offset();
    for (var ticket : feed.tickets) {
      var job = jobs.get(ticket);
      if (ticket.state == Ticket.State.RETURNED || (job != null && job.backOff != null)) {
        return ticket.offset;
      }
      if (ticket.state != Ticket.State.WAITING) {
        cutOffset = Math.max(cutOffset, ticket.offset);
      }
    }
    return cutOffset;
  }

  private void close(Job job, boolean finished) {
    jobs.remove(job.ticket);
    heldBytes -= job.sizeBytes;
    session.dispatcher.close(job.ticket, finished);
  }

  private void freeKey(Job job) {
    var sameKey = job.key == null ? null : byKey.get(job.key);
    if (sameKey != null) {
      sameKey.remove();
      if (sameKey.isEmpty()) {
        byKey.remove(job.key);
      } else {
        runnable.add(sameKey.element());
      }
    }
  }
}
