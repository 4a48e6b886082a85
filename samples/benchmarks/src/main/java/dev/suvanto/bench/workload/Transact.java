package dev.suvanto.bench.workload;

import static dev.suvanto.bench.harness.SuvantoSide.PARTITIONS;
import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.Outgoing;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * One thread commits small transactions, each after the last has been acknowledged, over all four
 * partitions of a {@code memory} topic. Every round is read back, off the clock.
 */
public record Transact(String name, double floor) implements Workload {
  private static final int RECORDS_EACH = 10;
  private static final int WARM_UPS = 4;

  /** Each side's rounds take about two seconds. */
  private static final int OUR_ROUND = 20_000;

  private static final int PEERS_ROUND = 2_000;

  /** A new transaction waits for the last one's markers, by default for 20 ms at a time. */
  private static final Map<String, String> BROKER =
      Map.of(
          "transaction.state.log.replication.factor", "1",
          "transaction.state.log.min.isr", "1",
          "transaction.state.log.num.partitions", "1",
          "add.partitions.to.txn.retry.backoff.ms", "1");

  @Override
  public Unit unit() {
    return Unit.TRANSACTIONS_PER_SECOND;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    int count = method.scaled(OUR_ROUND);
    var records = Records.drawn(count * RECORDS_EACH, Records.KEYS, Records.VALUE_BYTES);
    try (var side = new SuvantoSide(method)) {
      return method.median(
          WARM_UPS,
          () -> {
            var topic = side.create(side.newSpec(Durability.MEMORY));
            var transactor = side.engine().transactor(name);
            await(transactor.ready());
            long start = System.nanoTime();
            for (int first = 0; first < records.count(); first += RECORDS_EACH) {
              var transaction = transactor.begin();
              for (int i = first; i < first + RECORDS_EACH; i++) {
                transaction.send(
                    topic,
                    Outgoing.of(records.key(i), records.value(i)).toPartition(i % PARTITIONS));
              }
              await(transaction.commit());
            }
            var sample = Sample.rate(count, start);
            await(transactor.close());
            SuvantoSide.read(topic).checkAgainst(records.all());
            side.delete(topic);
            return sample;
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    int count = method.scaled(PEERS_ROUND);
    var records = Records.drawn(count * RECORDS_EACH, Records.KEYS, Records.VALUE_BYTES);
    var transactional = Map.<String, Object>of("transactional.id", name, "retry.backoff.ms", 1);
    try (var side = new KafkaSide(method, 1, BROKER)) {
      return method.median(
          WARM_UPS,
          () -> {
            var topic = side.createTopic(Map.of());
            Sample sample;
            try (var producer = side.producer(KafkaSide.THROUGHPUT_LINGER_MS, transactional);
                var consumer = side.consumer(Map.of("isolation.level", "read_committed"))) {
              producer.initTransactions();
              producer.partitionsFor(topic);
              long start = System.nanoTime();
              for (int first = 0; first < records.count(); first += RECORDS_EACH) {
                producer.beginTransaction();
                for (int i = first; i < first + RECORDS_EACH; i++) {
                  // The commit fails if a send has.
                  var unused =
                      producer.send(
                          new ProducerRecord<>(
                              topic, i % PARTITIONS, records.key(i), records.value(i)));
                }
                producer.commitTransaction();
              }
              sample = Sample.rate(count, start);
              KafkaSide.read(consumer, topic, records.count()).checkAgainst(records.all());
            }
            side.deleteTopic(topic);
            return sample;
          });
    }
  }
}
