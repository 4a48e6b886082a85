package dev.suvanto.tests.released;

import dev.suvanto.testkit.RealEngine;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;

/**
 * An entity that joins its words, tags each with its initial, and takes a snapshot at the third.
 */
final class Diary extends EventSourcedBehavior<Diary.Add, String, String> {
  record Add(String word, CompletableFuture<Added> replyTo) {}

  /**
   * @param replayed how many events the recovery read, which tells whether it had a snapshot
   */
  record Added(String text, int replayed) {}

  private int applied;

  private Diary() {
    super(PersistenceId.of("Diary", "ada"));
  }

  /** Recovers the entity, persists one word and stops it. */
  static Added add(RealEngine kit, String word) {
    var added = new CompletableFuture<Added>();
    var diary = kit.actors().spawn(new Diary());
    diary.tell(new Add(word, added));
    kit.await(added);
    kit.awaitIdle();
    kit.actors().stop(diary);
    return added.join();
  }

  @Override
  public String emptyState() {
    return "";
  }

  @Override
  public CommandHandler<Add, String, String> commandHandler() {
    return (before, add) -> {
      int replayed = applied;
      return Effect()
          .persist(add.word())
          .thenRun((String text) -> add.replyTo().complete(new Added(text, replayed)));
    };
  }

  @Override
  public EventHandler<String, String> eventHandler() {
    return (text, word) -> {
      applied++;
      return (text + " " + word).strip();
    };
  }

  @Override
  public Set<String> tagsFor(String word) {
    return Set.of(word.substring(0, 1));
  }

  @Override
  public boolean shouldSnapshot(String text, String word, long sequenceNr) {
    return sequenceNr == 3;
  }
}
