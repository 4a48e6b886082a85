package dev.suvanto.samples.manual;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Commits;
import dev.suvanto.Delivery;
import dev.suvanto.Entry;
import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.Start;
import dev.suvanto.Subscription;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.SuvantoExtension;
import dev.suvanto.testkit.TestEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What {@code docs/reading.md} quotes. */
@ExtendWith(SuvantoExtension.class)
class ReadingTest {
  record Order(String id, long cents) {}

  record Arrived(Delivery<String, Order> batch) {}

  private static final Order PAID = new Order("o-1", 1990);
  private static final Order FREE = new Order("o-2", 0);

  private final List<Order> handled = new CopyOnWriteArrayList<>();
  private TestEngine kit;
  private Topic<String, Order> orders;

  @BeforeEach
  void placeOrders(TestEngine started) {
    kit = started;
    orders = kit.engine().topic(TopicSpec.of("orders", Codec.utf8(), Codec.kryo(Order.class)));
    kit.await(orders.send(Outgoing.of("ada", PAID).at(kit.now().minusSeconds(60))));
    kit.await(orders.send("ada", FREE));
  }

  @Test
  void aHandlerGetsEachOrder() {
    Subscription mail = orders.group("mail").forEach(entry -> confirm(entry.value()));

    kit.advance(ofSeconds(1));
    kit.await(mail.drain());
    assertThat(handled).containsExactly(PAID, FREE);
  }

  @Test
  void aReaderStartsAtATime() {
    var midnight = kit.now();
    var today = orders.reader().startAt(Start.time(midnight)).stopAtEnd();
    Subscription report = today.forEach(entry -> print(entry.value()));

    kit.await(report.done());
    assertThat(handled).containsExactly(FREE);
  }

  @Test
  void parallelWorkKeepsAKeysOrder() {
    orders.group("fraud").parallelism(64).forEachAsync(entry -> score(entry.value()));

    kit.advance(ofSeconds(1));
    assertThat(handled).containsExactly(PAID, FREE);
  }

  @Test
  void anActorAcknowledgesItsBatches(ActorTestKit actors) {
    Behavior<Arrived> shipper =
        Behaviors.setup(
            context -> {
              var inbox = context.messageAdapter(Delivery.<String, Order>type(), Arrived::new);
              orders.group("shipping").deliverTo(inbox);
              return Behaviors.receiveMessage(
                  arrived -> {
                    arrived.batch().entries().forEach(entry -> ship(entry.value()));
                    arrived.batch().ack();
                    return Behaviors.same();
                  });
            });

    actors.spawn(shipper);
    kit.advance(ofSeconds(2));
    assertThat(handled).containsExactly(PAID, FREE);
    assertThat(lagOf("shipping")).isZero();
  }

  @Test
  void aStreamCommitsWhatItDropsToo(ActorTestKit actors) {
    var system = actors.system();
    orders
        .group("billing")
        .source()
        .via(Commits.filter(entry -> entry.value().cents() > 0))
        .mapAsync(8, order -> order.mapAsync(this::charge))
        .runWith(Commits.sink(), system);

    kit.advance(ofSeconds(2));
    assertThat(handled).containsExactly(PAID);
    assertThat(lagOf("billing")).isZero();
  }

  @Test
  void aFailingOrderBecomesADeadLetter() {
    var policy = OnError.deadLetter("mail-failed").retries(2).backOff(ofSeconds(1), ofSeconds(5));
    orders.group("mail").onError(policy).forEach(entry -> sendReceipt(entry.value()));

    kit.advance(ofSeconds(10));
    assertThat(handled).containsExactly(PAID, FREE, FREE, FREE);
    var failed = TopicSpec.of("mail-failed", Codec.utf8(), Codec.kryo(Order.class));
    var letters = new ArrayList<Order>();
    var reader = kit.engine().topic(failed).reader().stopAtEnd();
    kit.await(reader.forEach(letter -> letters.add(letter.value())).done());
    assertThat(letters).containsExactly(FREE);
  }

  private long lagOf(String group) {
    return kit.await(kit.engine().admin().describeGroup(group)).lag();
  }

  private void confirm(Order order) {
    handled.add(order);
  }

  private void print(Order order) {
    handled.add(order);
  }

  private void ship(Order order) {
    handled.add(order);
  }

  private void sendReceipt(Order order) {
    handled.add(order);
    if (order.cents() == 0) {
      throw new IllegalArgumentException("Nothing was paid for " + order.id());
    }
  }

  private CompletionStage<Boolean> score(Order order) {
    return completedFuture(handled.add(order));
  }

  private CompletionStage<Boolean> charge(Entry<String, Order> order) {
    return completedFuture(handled.add(order.value()));
  }
}
