package dev.suvanto.samples.bank;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.RetentionCriteria;

/** An ordinary event-sourced entity. Nothing in it names Suvanto. */
final class Account extends EventSourcedBehavior<Account.Command, Account.Event, Account.State> {
  static final EntityTypeKey<Command> TYPE = EntityTypeKey.create(Command.class, "Account");
  static final long OPENING_CENTS = 10_000;

  /** What {@code bank.conf} binds to Pekko's JSON serializer. */
  interface Json {}

  /** Each is answered with the state after it. */
  sealed interface Command extends Json {}

  record Open(ActorRef<State> replyTo) implements Command {}

  record Send(String to, long cents, ActorRef<State> replyTo) implements Command {}

  /** The money of the sender's event with this sequence number. It may come more than once. */
  record Receive(String from, long sequenceNr, long cents, ActorRef<State> replyTo)
      implements Command {}

  /** Each carries the balance after it, so a table of the latest events is one of balances. */
  sealed interface Event extends Json {
    long balance();
  }

  record Opened(long balance) implements Event {}

  record Sent(String to, long cents, long balance) implements Event {}

  record Received(String from, long sequenceNr, long balance) implements Event {}

  /** {@code received} holds the sequence number of the last transfer from each sender. */
  record State(long events, long balance, Map<String, Long> received) implements Json {}

  Account(String id) {
    super(
        PersistenceId.of(TYPE.name(), id),
        SupervisorStrategy.restartWithBackoff(Duration.ofMillis(100), Duration.ofSeconds(1), 0.1));
  }

  @Override
  public State emptyState() {
    return new State(0, 0, Map.of());
  }

  @Override
  public RetentionCriteria retentionCriteria() {
    return RetentionCriteria.snapshotEvery(20, 2);
  }

  @Override
  public CommandHandler<Command, Event, State> commandHandler() {
    return newCommandHandlerBuilder()
        .forAnyState()
        .onCommand(Open.class, this::onOpen)
        .onCommand(Send.class, this::onSend)
        .onCommand(Receive.class, this::onReceive)
        .build();
  }

  private Effect<Event, State> onOpen(State state, Open open) {
    return persistIf(state.events == 0, new Opened(OPENING_CENTS), open.replyTo);
  }

  private Effect<Event, State> onSend(State state, Send send) {
    var sent = new Sent(send.to, send.cents, state.balance - send.cents);
    return persistIf(sent.balance >= 0, sent, send.replyTo);
  }

  private Effect<Event, State> onReceive(State state, Receive receive) {
    var received = new Received(receive.from, receive.sequenceNr, state.balance + receive.cents);
    boolean isNew = receive.sequenceNr > state.received.getOrDefault(receive.from, 0L);
    return persistIf(isNew, received, receive.replyTo);
  }

  private Effect<Event, State> persistIf(boolean due, Event event, ActorRef<State> replyTo) {
    return (due ? Effect().persist(event) : Effect().none()).thenReply(replyTo, state -> state);
  }

  @Override
  public EventHandler<State, Event> eventHandler() {
    return (state, event) -> {
      var received = new HashMap<>(state.received);
      if (event instanceof Received transfer) {
        received.put(transfer.from, transfer.sequenceNr);
      }
      return new State(state.events + 1, event.balance(), Map.copyOf(received));
    };
  }
}
