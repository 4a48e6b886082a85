package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.routing.Exchange;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.routing.Retry;
import dev.suvanto.actors.stage.Lane;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Takes petitions to their coordinators, and repeats them until they have a final answer. */
final class Errands {
  private static final long FIRST_PAUSE_MS = 10;
  private static final long MAX_PAUSE_MS = 250;

  private final Parts parts;
  private final Exchange<Petition, Word> exchange;

  Errands(Parts parts, Exchange<Petition, Word> exchange) {
    this.parts = parts;
    this.exchange = exchange;
  }

  /** Asks until {@code suvanto.transactions.request-timeout} is over. */
  CompletableFuture<Word> ask(int index, Petition petition) {
    return ask(index, petition, false);
  }

  /** With {@code insists}, a request that may have taken effect is repeated without a limit. */
  CompletableFuture<Word> ask(int index, Petition petition, boolean insists) {
    var errand = new Errand(index, petition, insists);
    errand.send();
    return errand.answer;
  }

  private final class Errand implements Reply<Word> {
    private final CompletableFuture<Word> answer = new CompletableFuture<>();
    private final long startedMs = parts.stage().clock().monotonicMs();
    private final int index;
    private final Petition petition;
    private final boolean insists;
    private long pauseMs = FIRST_PAUSE_MS;

    /** Whether an earlier try may have taken effect. */
    private boolean inDoubt;

    Errand(int index, Petition petition, boolean insists) {
      this.index = index;
      this.petition = petition;
      this.insists = insists;
    }

    void send() {
      var catalog = parts.catalog();
      var known = catalog.state().topic(TransactionService.INTERNAL_TOPIC.name());
      if (known.isPresent()) {
        sendTo(known.get());
        return;
      }
      catalog
          .ensureInternal(TransactionService.INTERNAL_TOPIC)
          .whenComplete(
              (topic, failure) -> {
                if (failure == null) {
                  sendTo(topic);
                } else {
                  failed(Fault.of(failure));
                }
              });
    }

    private void sendTo(TopicInfo journal) {
      exchange.ask(journal.partition(index), petition, Retry.IF_REFUSED, this);
    }

    @Override
    public void last(Word word) {
      answer.complete(word);
    }

    @Override
    public void failed(Fault fault) {
      var clock = parts.stage().clock();
      inDoubt |= fault.kind() == Fault.Kind.OUTCOME_UNKNOWN;
      boolean passing =
          switch (fault.kind()) {
            case OUTCOME_UNKNOWN, UNAVAILABLE, NOT_LEADER -> true;
            case DISK_FULL -> inDoubt;
            default -> false;
          };
      boolean inTime = clock.monotonicMs() - startedMs < parts.settings().requestTimeoutMs();
      if (passing && (inTime || (insists && inDoubt))) {
        var pause = Duration.ofMillis(pauseMs);
        pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS);
        clock.schedule(pause, () -> parts.stage().executor(Lane.ENGINE).execute(this::send));
      } else {
        answer.completeExceptionally(lastWord(fault));
      }
    }

    /** Only the coordinator's word that it aborted the transaction removes a commit's doubt. */
    private Fault lastWord(Fault fault) {
      return inDoubt
              && petition instanceof Petition.End end
              && end.commit()
              && fault.kind() != Fault.Kind.CONFLICT
          ? new Fault(
              Fault.Kind.OUTCOME_UNKNOWN,
              "The transaction of '%s' is committed everywhere or nowhere, but its coordinator's answer was lost. Read its records, or its group's position, to learn which. The last try met this: %s"
                  .formatted(end.id(), fault.getMessage()),
              fault)
          : fault;
    }
  }
}
