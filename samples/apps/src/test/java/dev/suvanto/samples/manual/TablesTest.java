package dev.suvanto.samples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.SuvantoExtension;
import dev.suvanto.testkit.TestEngine;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What {@code docs/tables.md} quotes. */
@ExtendWith(SuvantoExtension.class)
class TablesTest {
  record Customer(String name, String city) {}

  private static final TopicSpec<String, Customer> CUSTOMERS =
      TopicSpec.of("customers", Codec.utf8(), Codec.kryo(Customer.class)).compacted();

  private final Customer ada = new Customer("Ada", "London");
  private final Customer moved = new Customer("Ada", "Turku");

  @Test
  void aTableFollowsItsTopic(Suvanto engine, TestEngine kit) {
    var topic = engine.topic(CUSTOMERS);
    kit.await(topic.send("ada", ada));

    Table<String, Customer> customers = engine.table(CUSTOMERS);
    var found = customers.ready().thenApply(table -> table.get("ada"));
    assertThat(kit.await(found)).contains(ada);

    var index = new ConcurrentHashMap<String, Optional<Customer>>();
    Table.Watch watching =
        customers.subscribeWithContent(change -> index.put(change.key(), change.newValue()));
    kit.awaitIdle();
    assertThat(index).containsExactly(entry("ada", Optional.of(ada)));

    var fresh =
        topic.send("ada", moved).thenCompose(position -> customers.getAtLeast("ada", position));
    assertThat(kit.await(fresh)).contains(moved);
    kit.awaitIdle();
    assertThat(index).containsExactly(entry("ada", Optional.of(moved)));

    customers.close();
    kit.await(watching.done());
  }
}
