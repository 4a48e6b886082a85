package dev.suvanto.bench.pipeline;

import static dev.suvanto.bench.pipeline.Operations.FLOOR;
import static dev.suvanto.bench.pipeline.Operations.MILLION;
import static dev.suvanto.bench.pipeline.Operations.total;

import dev.suvanto.KeyValue;
import dev.suvanto.bench.pipeline.Operation.Right;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.processor.Processor;
import dev.suvanto.streams.processor.ProcessorContext;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.StoreSpec;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.Branched;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/** The operators that neither aggregate nor join. */
final class Steps {
  private static final StoreSpec<KeyValueStore<Long, Long>> LAST =
      StoreSpec.keyValue("last", Codec.int64(), Codec.int64());

  static final List<Operation> ALL =
      List.of(
          each(
              "filter",
              ours -> ours.left().filter((key, value) -> key % 2 == 0).to(ours.bytes()),
              kafka -> kafka.bytes(kafka.left().filter((key, value) -> key % 2 == 0)),
              (key, weight) -> key % 2 == 0 ? weight : 0),
          each(
              "map-values",
              ours ->
                  ours.left()
                      .peek((key, value) -> Objects.requireNonNull(value))
                      .mapValues(Input::weight)
                      .to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka
                          .left()
                          .peek((key, value) -> Objects.requireNonNull(value))
                          .mapValues(Input::weight)),
              (key, weight) -> weight),
          each(
              "map",
              ours ->
                  ours.left().map((key, value) -> new KeyValue<>(key + 1, value)).to(ours.bytes()),
              kafka ->
                  kafka.bytes(
                      kafka
                          .left()
                          .map(
                              (key, value) ->
                                  org.apache.kafka.streams.KeyValue.pair(key + 1, value))),
              (key, weight) -> weight),
          each(
              "flat-map",
              ours -> ours.left().flatMapValues(value -> List.of(value, value)).to(ours.bytes()),
              kafka -> kafka.bytes(kafka.left().flatMapValues(value -> List.of(value, value))),
              (key, weight) -> 2 * weight),
          each(
              "branch-merge",
              ours -> {
                var branches = ours.left().branch();
                var even = branches.when((key, value) -> key % 2 == 0);
                even.merge(branches.otherwise()).to(ours.bytes());
              },
              kafka -> {
                var branches =
                    kafka
                        .left()
                        .split(Named.as("keys"))
                        .branch((key, value) -> key % 2 == 0, Branched.as("-even"))
                        .defaultBranch();
                kafka.bytes(branches.values().stream().reduce((a, b) -> a.merge(b)).orElseThrow());
              },
              (key, weight) -> weight),
          each(
              "chosen-topic",
              ours -> {
                var topic = ours.bytes();
                ours.left().to((key, value) -> topic);
              },
              kafka -> kafka.left().to((key, value, context) -> kafka.output()),
              (key, weight) -> weight),
          each(
              "repartition",
              ours ->
                  ours.left().selectKey((key, value) -> key + 1).repartition("r").to(ours.bytes()),
              kafka -> kafka.bytes(kafka.left().selectKey((key, value) -> key + 1).repartition()),
              (key, weight) -> weight),
          new Operation(
              "table",
              FLOOR,
              MILLION / 2,
              Right.NOTHING,
              ours ->
                  ours.left()
                      .toTable("all")
                      .filter((key, value) -> key % 2 == 0)
                      .mapValues(Input::weight)
                      .to(ours.numbers()),
              kafka ->
                  kafka.numbers(
                      kafka
                          .left()
                          .toTable(Materialized.as("all"))
                          .filter((key, value) -> key % 2 == 0)
                          .mapValues(Input::weight)
                          .toStream()),
              true,
              (left, right) -> {
                var latest = left.latest();
                latest.keySet().removeIf(key -> key % 2 != 0);
                return total(latest);
              }),
          new Operation(
              "processor",
              FLOOR,
              MILLION / 2,
              Right.NOTHING,
              ours -> ours.left().processValues("change", Steps::change, LAST).to(ours.numbers()),
              kafka -> {
                kafka
                    .builder()
                    .addStateStore(
                        Stores.keyValueStoreBuilder(
                                Stores.inMemoryKeyValueStore(LAST.name()),
                                Serdes.Long(),
                                Serdes.Long())
                            .withCachingEnabled());
                kafka.numbers(kafka.left().processValues(TheirChange::new, LAST.name()));
              },
              false,
              (left, right) -> total(left.latest())));

  private Steps() {}

  private static Operation each(
      String name, Consumer<Ours> ours, Consumer<Theirs> theirs, LongBinaryOperator term) {
    return new Operation(
        name, FLOOR, MILLION, Right.NOTHING, ours, theirs, false, (left, right) -> left.sum(term));
  }

  /** Emits how far each value is from its key's last. */
  private static Processor<Long, byte[]> change(ProcessorContext<Long, Long> context) {
    var store = context.store(LAST);
    return (key, value, timestampMs) -> {
      var slot = store.slot(key);
      long weight = Input.weight(value);
      context.emit(key, weight - Objects.requireNonNullElse(slot.value(), 0L));
      slot.set(weight, timestampMs);
    };
  }

  private static final class TheirChange extends ContextualFixedKeyProcessor<Long, byte[], Long> {
    private org.apache.kafka.streams.state.@Nullable KeyValueStore<Long, Long> store;

    @Override
    public void process(FixedKeyRecord<Long, byte[]> record) {
      if (store == null) {
        store = context().getStateStore(LAST.name());
      }
      long weight = Input.weight(record.value());
      long last = Objects.requireNonNullElse(store.get(record.key()), 0L);
      context().forward(record.withValue(weight - last));
      store.put(record.key(), weight);
    }
  }
}
