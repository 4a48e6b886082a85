package dev.suvanto.samples.billing;

import static dev.suvanto.samples.billing.Biller.INVOICES;
import static dev.suvanto.samples.billing.Biller.ORDERS;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.KeyValue;
import dev.suvanto.Outgoing;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.testkit.SuvantoExtension;
import dev.suvanto.testkit.TestEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** How an application tests its own actor. */
@ExtendWith(SuvantoExtension.class)
class BillerTest {
  private static final int ORDER_COUNT = 40;

  @BeforeEach
  void placeOrders(TestEngine kit) {
    var orders = LongStream.range(0, ORDER_COUNT).mapToObj(n -> Outgoing.of("order-" + n, 100L));
    kit.await(kit.engine().topic(ORDERS).sendAll(orders.toList()));
  }

  @Test
  void aRebalanceInTheMiddleOfABatchBillsNoOrderTwice(TestEngine kit, ActorTestKit actors) {
    actors.spawn(Biller.create("first"));
    kit.advance(ofMillis(500));
    assertThat(invoicesWritten(kit)).hasSizeBetween(1, ORDER_COUNT - 1);

    actors.spawn(Biller.create("second"));
    kit.advance(ofSeconds(10));

    assertThat(group(kit).members())
        .extracting(GroupDescription.Member::partitionCount)
        .containsExactly(2, 2);
    assertThat(invoicesWritten(kit)).hasSize(ORDER_COUNT).doesNotHaveDuplicates();
  }

  @Test
  void aPowerCutRepeatsTheBatchInHandButChargesEachOrderOnce(TestEngine kit, ActorTestKit actors) {
    var biller = actors.spawn(Biller.create("before"));
    kit.advance(ofMillis(500));
    int inHand = invoicesWritten(kit).size();
    assertThat(inHand).isPositive();

    kit.faults().powerCut();
    actors.stop(biller);
    kit.faults().restart();
    actors.spawn(Biller.create("after"));
    kit.advance(ofSeconds(30));

    assertThat(group(kit).lag()).isZero();
    assertThat(invoicesWritten(kit)).hasSize(ORDER_COUNT + inHand);
    try (var invoices = kit.await(kit.engine().table(INVOICES).ready())) {
      assertThat(invoices.scan().mapToLong(KeyValue::value).sum()).isEqualTo(100L * ORDER_COUNT);
    }
  }

  private static GroupDescription group(TestEngine kit) {
    return kit.await(kit.engine().admin().describeGroup("billing"));
  }

  private static List<String> invoicesWritten(TestEngine kit) {
    var keys = new ArrayList<String>();
    var reader = kit.engine().topic(INVOICES).reader().stopAtEnd();
    kit.await(reader.forEach(invoice -> keys.add(invoice.key())).done());
    return keys;
  }
}
