package dev.suvanto.samples.checkout;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.CommitMode;
import dev.suvanto.Committable;
import dev.suvanto.Entry;
import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.RefusedException;
import dev.suvanto.Subscription;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.Transaction;
import dev.suvanto.Transactor;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.SuvantoExtension;
import dev.suvanto.testkit.TestEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.stream.javadsl.Flow;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The ways to use transactions that {@code docs/transactions.md} quotes. */
@ExtendWith(SuvantoExtension.class)
class CheckoutTest {
  private TestEngine kit;
  private Suvanto engine;
  private Topic<String, Long> orders;
  private Topic<String, Long> invoices;
  private Topic<String, Long> stock;

  @BeforeEach
  void placeAnOrder(TestEngine started) {
    kit = started;
    engine = kit.engine();
    orders = engine.topic(TopicSpec.of("orders", Codec.utf8(), Codec.int64()));
    invoices = engine.topic(TopicSpec.of("invoices", Codec.utf8(), Codec.int64()));
    stock = engine.topic(TopicSpec.of("stock", Codec.utf8(), Codec.int64()));
    CompletionStage<Void> placed =
        engine.transact(
            tx -> {
              tx.send(orders, "ada", 100L);
              tx.send(stock, "teapot", -1L);
            });
    kit.await(placed);
  }

  @Test
  void aRestartedImporterFencesTheOldOne() {
    var old = engine.transactor("importer").begin();
    kit.await(old.send(orders, "bob", 5L));

    Transactor importer = engine.transactor("importer");
    Transaction tx = importer.begin();
    tx.send(orders, "bob", 250L);
    tx.send(stock, "kettle", -1L);
    CompletionStage<Void> committed = tx.commit();

    kit.await(committed);
    assertThatThrownBy(() -> kit.await(old.commit())).isInstanceOf(RefusedException.class);
    assertThat(values(orders)).containsExactly(100L, 250L);
    assertThat(values(stock)).containsExactly(-1L, -1L);
  }

  @Test
  void aHandlerBillsEachOrderOnce() {
    Subscription billing =
        orders
            .group("billing")
            .onError(OnError.deadLetter("unbilled"))
            .transform((order, out) -> out.send(invoices, order.key(), withTax(order)));

    assertBilled(billing);
  }

  @Test
  void aStreamBillsEachOrderOnce(ActorTestKit actors) {
    var system = actors.system();
    var pricing =
        Flow.<Committable<Entry<String, Long>>>create()
            .mapAsyncUnordered(8, order -> order.mapAsync(this::price));
    Subscription billing =
        orders
            .group("billing")
            .transformVia(pricing, (invoice, out) -> out.send(invoices, invoice))
            .run(system);

    assertBilled(billing);
  }

  @Test
  void aMemberCommitsByHand() {
    var member = new CompletableFuture<Subscription>();
    var billing = orders.group("billing").commit(CommitMode.BY_HAND);
    member.complete(billing.forEachAsync(order -> member.thenCompose(self -> bill(order, self))));

    assertBilled(member.join());
  }

  private CompletionStage<Void> bill(Entry<String, Long> order, Subscription member) {
    return engine.transact(
        tx -> {
          tx.send(invoices, order.key(), withTax(order));
          tx.consumed(member, order.position());
        });
  }

  private CompletionStage<Outgoing<String, Long>> price(Entry<String, Long> order) {
    return completedFuture(Outgoing.of(order.key(), withTax(order)));
  }

  private static long withTax(Entry<String, Long> order) {
    return requireNonNull(order.value()) * 5 / 4;
  }

  private void assertBilled(Subscription billing) {
    kit.await(invoices.reader().stopAfter(1).forEach(invoice -> {}).done());
    kit.await(billing.drain());
    // Whatever the group has not committed would be billed again here.
    var again = orders.group("billing").stopAtEnd();
    kit.await(again.transform((order, out) -> out.send(invoices, "again", 0L)).done());
    assertThat(values(invoices)).containsExactly(125L);
  }

  private List<Long> values(Topic<String, Long> topic) {
    var values = new ArrayList<Long>();
    kit.await(topic.reader().stopAtEnd().forEach(entry -> values.add(entry.value())).done());
    return values;
  }
}
