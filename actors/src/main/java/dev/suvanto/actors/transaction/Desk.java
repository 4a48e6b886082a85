package dev.suvanto.actors.transaction;

import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinator;
import dev.suvanto.actors.journal.Outcome;
import dev.suvanto.actors.journal.Term;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Ref;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The front of one coordinator, for one {@link Term}. It keeps a copy of what the journal has made
 * durable, from which it answers participants with no write, and a {@link Line} for each id.
 *
 * <p>A desk that has been replaced may not know it. Its writes are fenced by the journal, and any
 * other answer that could do harm waits until the barrier has shown that the term still lasts.
 */
final class Desk implements Actor<Consumer<Desk>> {
  private static final int MAX_EARLY_REQUESTS = 65_536;

  private record Early(Petition petition, Reply<Word> reply) {}

  final Messenger messenger;
  private final Parts parts;
  private final Term term;
  private final Address<Consumer<Desk>> self;
  private final Ref<Order> coordinator;
  private final Map<String, Line> lines = new LinkedHashMap<>();
  private final Map<Long, Line> byProducerId = new HashMap<>();
  private final Queue<Early> early = new ArrayDeque<>();

  /** False until the journal has been read, and again after a write has failed. */
  private boolean loaded;

  private int loadsUnderWay;
  private @Nullable Fault closedBy;

  Desk(Parts parts, Term term, Address<Consumer<Desk>> self) {
    this.parts = parts;
    this.term = term;
    this.self = self;
    messenger = new Messenger(parts, term);
    coordinator =
        parts
            .coordinators()
            .spawn(
                new Coordinator<>(
                    new TransactionRules(parts.stage().clock(), parts.settings().maxIds()),
                    parts.journals(),
                    term.journal(),
                    term::lasts,
                    parts.journalSettings(),
                    outcome -> self.tell(desk -> desk.onOutcome(outcome))));
    load();
  }

  @Override
  public void receive(Consumer<Desk> step) {
    step.accept(this);
  }

  void ask(Petition petition, Reply<Word> reply) {
    if (closedBy != null) {
      reply.failed(closedBy);
    } else if (!loaded) {
      hold(petition, reply);
    } else if (petition instanceof Petition.Change change) {
      lineOf(change.id()).ask(change, reply);
    } else if (petition instanceof Petition.Admit admit) {
      onAdmit(admit, reply);
    } else if (petition instanceof Petition.Inquire inquire) {
      onInquire(inquire, reply);
    } else if (petition instanceof Petition.Await await) {
      onAwait(await, reply);
    } else {
      var open = lines.values().stream().flatMap(line -> line.status().stream()).toList();
      confirmed(reply).last(new Word.Listed(open));
    }
  }

  /** The catalog has changed, and may show that a producer's node has restarted. */
  void refresh() {
    List.copyOf(lines.values()).forEach(Line::advance);
  }

  /** Lets the write in flight finish. Whoever comes next repeats the markers. */
  void close(Fault why, CompletableFuture<Void> replyTo) {
    closedBy = why;
    refuseEarly(why);
    lines.values().forEach(line -> line.dismiss(why));
    coordinator.stop().thenRun(() -> self.tell(desk -> replyTo.complete(null)));
  }

  private void onAdmit(Petition.Admit admit, Reply<Word> reply) {
    var line = byProducerId.get(admit.producer().producerId());
    if (line != null && enlisted(line, admit).partitions().contains(admit.partition())) {
      line.opening(true).add(admit.partition());
      reply.last(Word.DONE);
    } else {
      confirmed(reply).failed(Refusals.notOpen(admit.producer(), admit.partition()));
    }
  }

  private void onInquire(Petition.Inquire inquire, Reply<Word> reply) {
    var stamp = inquire.producer();
    var line = byProducerId.get(stamp.producerId());
    if (line != null && enlisted(line, inquire).partitions().contains(inquire.partition())) {
      line.opening(false).add(inquire.partition());
      reply.last(Word.PENDING);
      return;
    }
    boolean commit =
        line != null
            && (line.unannounced().isPresent() || line.holder().orElseThrow().terms().isNative())
            && line.holder().orElseThrow().hasEnded(stamp, true);
    confirmed(reply).last(new Word.Over(commit, term.epoch()));
  }

  private void onAwait(Petition.Await await, Reply<Word> reply) {
    var line = byProducerId.get(await.producer().producerId());
    if (line != null && enlisted(line, await).groups().contains(await.group())) {
      line.opening(false).add(await.group());
      reply.last(Word.PENDING);
    } else if (line != null
        && line.unannounced()
            .filter(ending -> ending.covers(await.producer()))
            .filter(ending -> ending.participants().groups().contains(await.group()))
            .isPresent()) {
      reply.last(Word.PENDING);
    } else {
      confirmed(reply).last(new Word.Over(false, term.epoch()));
    }
  }

  /** Where the transaction that is asked about may still write. */
  private static Participants enlisted(Line line, Petition.Question question) {
    return line.holder()
        .filter(holder -> holder.isCurrent(question.producer()))
        .map(Holder::enlisted)
        .orElse(Participants.NONE);
  }

  private void hold(Petition petition, Reply<Word> reply) {
    if (early.size() < MAX_EARLY_REQUESTS) {
      early.add(new Early(petition, reply));
    } else {
      reply.failed(
          new Fault(
              Fault.Kind.UNAVAILABLE,
              "The coordinator on " + term.journal() + " is still recovering. Try again."));
    }
  }

  private void refuseEarly(Fault why) {
    early.forEach(request -> request.reply.failed(why));
    early.clear();
  }

  private void load() {
    loaded = false;
    loadsUnderWay++;
    coordinator.tell(new Order.Load());
  }

  private void onOutcome(Outcome<Order, List<Ruling>> outcome) {
    if (outcome instanceof Outcome.Decided<Order, List<Ruling>> decided) {
      decided.result().forEach(this::onRuling);
    } else if (outcome instanceof Outcome.Failed<Order, List<Ruling>> failed) {
      var fault = failed.fault();
      onFailed(
          failed.commands(),
          closedBy != null && fault.kind() == Fault.Kind.CLOSED ? closedBy : fault);
    }
  }

  private void onRuling(Ruling ruling) {
    if (ruling instanceof Ruling.Judged judged) {
      var line = lineOf(judged.id());
      line.judged(judged);
      if (closedBy != null) {
        line.dismiss(closedBy);
      }
    } else if (ruling instanceof Ruling.Loaded found) {
      loadsUnderWay--;
      if (closedBy == null) {
        onLoaded(found.holders());
      }
    }
  }

  private void onLoaded(List<Holder> holders) {
    var stored = new HashMap<String, Holder>();
    holders.forEach(holder -> stored.put(lineOf(holder.id()).id, holder));
    lines.values().forEach(line -> line.loaded(stored.get(line.id)));
    loaded = true;
    refresh();
    while (!early.isEmpty()) {
      var request = early.remove();
      ask(request.petition, request.reply);
    }
  }

  private void onFailed(List<Order> orders, Fault fault) {
    for (var order : orders) {
      if (order instanceof Order.ForId forId) {
        lineOf(forId.id()).failed(fault);
      } else {
        loadsUnderWay--;
        refuseEarly(fault);
      }
    }
    loaded = false;
    if (loadsUnderWay == 0 && closedBy == null) {
      load();
    }
  }

  private Line lineOf(String id) {
    return lines.computeIfAbsent(id, absent -> new Line(id, this, parts));
  }

  // The rest is for the lines.

  TransactionSettings settings() {
    return parts.settings();
  }

  boolean isOpen() {
    return closedBy == null;
  }

  boolean isReady() {
    return loaded && isOpen();
  }

  void submit(Order.ForId order) {
    coordinator.tell(order);
  }

  /** Whether the process that a native producer lived in is known to have ended. */
  boolean hasDied(Holder holder) {
    return holder.terms().isNative() && parts.catalog().state().hasOutlived(holder.home());
  }

  /** Readers need not wait out the time-out of a producer that the cluster has given up on. */
  boolean isOutOfReach(Holder holder) {
    var home = parts.catalog().state().node(holder.home().nodeId());
    return holder.terms().isNative()
        && home.filter(node -> node.state() == NodeInfo.State.UNREACHABLE).isPresent();
  }

  /** Takes a step in the desk's turn, unless it has closed by then. */
  void later(Runnable step) {
    self.tell(
        desk -> {
          if (isOpen()) {
            step.run();
          }
        });
  }

  void after(CompletionStage<?> stage, Consumer<Optional<Fault>> step) {
    stage.whenComplete(
        (done, failure) -> later(() -> step.accept(Optional.ofNullable(failure).map(Fault::of))));
  }

  /** Passes an answer on only if this desk was still in office when it gave it. */
  Reply<Word> confirmed(Reply<Word> reply) {
    return new Reply<>() {
      @Override
      public void last(Word word) {
        ifInOffice(() -> reply.last(word));
      }

      @Override
      public void failed(Fault fault) {
        ifInOffice(() -> reply.failed(fault));
      }

      private void ifInOffice(Runnable answer) {
        parts
            .barrier()
            .pass()
            .whenComplete(
                (passed, failure) -> {
                  if (failure == null && term.lasts()) {
                    answer.run();
                  } else {
                    reply.failed(failure == null ? term.ended() : Fault.of(failure));
                  }
                });
      }
    };
  }

  void index(Line line, @Nullable Holder before, @Nullable Holder after) {
    if (before != null) {
      byProducerId.remove(before.producer().producerId());
    }
    if (after != null) {
      byProducerId.put(after.producer().producerId(), line);
    }
  }

  void drop(Line line) {
    lines.remove(line.id, line);
  }
}
