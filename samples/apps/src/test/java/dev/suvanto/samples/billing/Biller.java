package dev.suvanto.samples.billing;

import dev.suvanto.Delivery;
import dev.suvanto.Outgoing;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;

/**
 * The application under test. It stores an invoice for each order, takes a second to print them,
 * and then acknowledges. An invoice has its order's key, so storing it again changes nothing.
 */
final class Biller extends AbstractBehavior<Biller.Command> {
  static final TopicSpec<String, Long> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.int64()).partitions(4);
  static final TopicSpec<String, Long> INVOICES =
      TopicSpec.of("invoices", Codec.utf8(), Codec.int64()).compacted();
  private static final Duration PRINTING = Duration.ofSeconds(1);

  sealed interface Command {}

  private record Arrived(Delivery<String, Long> orders) implements Command {}

  private record Stored(Delivery<String, Long> orders, Throwable failure) implements Command {}

  private record Printed(Delivery<String, Long> orders) implements Command {}

  private final Topic<String, Long> invoices;

  static Behavior<Command> create(String name) {
    return Behaviors.setup(context -> new Biller(context, name));
  }

  private Biller(ActorContext<Command> context, String name) {
    super(context);
    var engine = Suvanto.get(context.getSystem());
    invoices = engine.topic(INVOICES);
    var inbox = context.messageAdapter(Delivery.<String, Long>type(), Arrived::new);
    engine.topic(ORDERS).group("billing").member(name).deliverTo(inbox);
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Arrived.class, arrived -> onArrived(arrived.orders()))
        .onMessage(Stored.class, this::onStored)
        .onMessage(Printed.class, this::onPrinted)
        .build();
  }

  private Behavior<Command> onArrived(Delivery<String, Long> orders) {
    var due = orders.entries().stream().map(order -> Outgoing.of(order.key(), order.value()));
    getContext()
        .pipeToSelf(
            invoices.sendAll(due.toList()), (positions, failure) -> new Stored(orders, failure));
    return this;
  }

  private Behavior<Command> onStored(Stored stored) {
    if (stored.failure() == null) {
      getContext().scheduleOnce(PRINTING, getContext().getSelf(), new Printed(stored.orders()));
    } else {
      stored.orders().fail(stored.failure());
    }
    return this;
  }

  private Behavior<Command> onPrinted(Printed printed) {
    printed.orders().ack();
    return this;
  }
}
