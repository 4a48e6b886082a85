package dev.suvanto.tests.state;

import static dev.suvanto.tests.state.Holder.PIPELINE;
import static java.time.Instant.ofEpochMilli;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.KeyRange;
import dev.suvanto.KeyValue;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.producer.Partitioner;
import dev.suvanto.streams.query.KeyValueQueries;
import dev.suvanto.streams.query.Page;
import dev.suvanto.streams.query.Paging;
import dev.suvanto.streams.query.Queries;
import dev.suvanto.streams.query.WindowValue;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.local.NodeState;
import dev.suvanto.testkit.SimulatedCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Nodes 0 and 1 own the partitions of a store, and node 2, which owns none, asks. */
class QueriesTest {
  private static final int PARTITIONS = 3;
  private static final StoreSpec<KeyValueStore<Long, Long>> COUNTS =
      StoreSpec.keyValue("counts", Codec.int64(), Codec.int64());

  record Cart(List<String> items) {}

  private final SimulatedCluster cluster =
      SimulatedCluster.start(3, 1, ConfigFactory.parseString("suvanto.state.max-queries = 5"));
  private final Queries queries = Queries.of(cluster.node(2).engine(), PIPELINE);
  private final KeyValueQueries<Long, Long> counts =
      queries.keyValue("counts", Codec.int64(), Codec.int64());

  @AfterEach
  void close() {
    cluster.close();
  }

  @Test
  void onlyCommittedStateIsSeenThoughAnAggregateChangesInPlace() {
    var spec = StoreSpec.keyValue("carts", Codec.int64(), Codec.kryo(Cart.class));
    var holder = holdAll(spec).get(homeOf(7));
    var carts = queries.keyValue("carts", Codec.int64(), Codec.kryo(Cart.class));
    var cart = new Cart(new ArrayList<>(List.of("tea")));
    holder.store().put(7L, cart, 0);
    assertThat(cluster.await(carts.get(7L))).isEmpty();

    holder.commit();
    cart.items().add("milk");
    holder.store().put(7L, cart, 0);
    assertThat(cluster.await(carts.get(7L))).contains(new Cart(List.of("tea")));

    holder.commit();
    assertThat(cluster.await(carts.get(7L))).contains(cart);
  }

  @Test
  void pagesMergeThePartitionsInEitherDirection() {
    var holders = holdAll(COUNTS);
    LongStream.range(-60, 60)
        .forEach(key -> holders.get(key < 0 ? 1 : homeOf(key)).store().put(key, 2 * key, 0));
    holders.forEach(Holder::commit);
    var range = KeyRange.above(-50L).andAtMost(50L);
    var expected =
        LongStream.rangeClosed(-49, 50).mapToObj(key -> new KeyValue<>(key, 2 * key)).toList();

    for (int limit : List.of(1, 7, 40, 100, 1_000)) {
      assertThat(all(limit, page -> counts.range(range, page))).isEqualTo(expected);
      assertThat(all(limit, page -> counts.range(range.descending(), page)))
          .isEqualTo(expected.stream().sorted((a, b) -> b.key().compareTo(a.key())).toList());
    }
    for (long key = -3; key < 0; key++) {
      assertThat(cluster.await(counts.get(key))).as("a key away from home").contains(2 * key);
    }
  }

  @Test
  void aKeyThatEveryPartitionHoldsComesOnceForEach() {
    var holders = holdAll(COUNTS);
    for (int partition = 0; partition < PARTITIONS; partition++) {
      holders.get(partition).store().put(5L, (long) partition, 0);
    }
    holders.forEach(Holder::commit);

    assertThat(all(1, page -> counts.range(KeyRange.all(), page)))
        .extracting(KeyValue::value)
        .containsExactly(0L, 1L, 2L);
    assertThat(all(1, page -> counts.range(KeyRange.<Long>all().descending(), page)))
        .extracting(KeyValue::value)
        .containsExactly(2L, 1L, 0L);
  }

  @Test
  void windowsAreSelectedByStartAndSessionsByOverlap() {
    var windows = holdAll(StoreSpec.windows("w", Codec.int64(), Codec.int64()));
    var sessions = holdAll(StoreSpec.sessions("s", Codec.int64(), Codec.int64()));
    for (long key = 0; key < 3; key++) {
      for (long start = 0; start < 100; start += 20) {
        windows.get(homeOf(key)).store().slot(key, start, start + 10).add(start + key, 0);
        sessions.get(1).store().slot(key, start, start + 10).add(start + key, 0);
      }
    }
    windows.forEach(Holder::commit);
    sessions.forEach(Holder::commit);
    var w = queries.windows("w", Codec.int64(), Codec.int64());
    var s = queries.windows("s", Codec.int64(), Codec.int64());
    var from = ofEpochMilli(30);
    var to = ofEpochMilli(60);

    assertThat(all(1, page -> w.fetch(1L, from, to, page)))
        .containsExactly(
            new WindowValue<>(1L, ofEpochMilli(40), ofEpochMilli(50), 41L),
            new WindowValue<>(1L, ofEpochMilli(60), ofEpochMilli(70), 61L));
    for (long each = 0; each < 3; each++) {
      long key = each;
      assertThat(all(2, page -> s.fetch(key, from, to, page)))
          .extracting(WindowValue::value)
          .containsExactly(20 + key, 40 + key, 60 + key);
    }
    assertThat(all(3, page -> w.range(KeyRange.above(0L).descending(), from, to, page)))
        .extracting(WindowValue::value)
        .containsExactly(62L, 42L, 61L, 41L);
    assertThat(all(4, page -> w.range(KeyRange.all(), Instant.MIN, Instant.MAX, page))).hasSize(15);
  }

  @Test
  void bytesReadAnyStore() {
    var holder = holdAll(COUNTS).get(homeOf(-1));
    holder.store().put(-1L, 9L, 0);
    holder.commit();

    var raw = queries.keyValue("counts", Codec.bytes(), Codec.bytes());
    assertThat(cluster.await(raw.get(Codec.int64().encode(-1L))).orElseThrow())
        .isEqualTo(Codec.int64().encode(9L));
  }

  @Test
  void aPageOfLargeValuesEndsEarly() {
    var holders = holdAll(StoreSpec.keyValue("blobs", Codec.int64(), Codec.bytes()));
    LongStream.range(0, 12).forEach(key -> holders.get(0).store().put(key, new byte[1 << 19], 0));
    holders.get(0).commit();
    var blobs = queries.keyValue("blobs", Codec.int64(), Codec.bytes());

    assertThat(cluster.await(blobs.range(KeyRange.all(), Paging.first(100))).items()).hasSize(8);
    assertThat(all(100, page -> blobs.range(KeyRange.all(), page))).hasSize(12);
  }

  @Test
  void aQueryWaitsWhileItsPartitionMovesOffADeadNode() {
    int partition = homeOf(7);
    var first = hold(0, COUNTS, partition).restored();
    first.store().put(7L, 1L, 0);
    first.commit();
    assertThat(cluster.await(counts.get(7L))).contains(1L);

    cluster.node(0).crash();
    var asked = counts.get(7L).toCompletableFuture();
    cluster.advance(Duration.ofSeconds(10));
    assertThat(asked).isNotDone();
    hold(1, COUNTS, partition).restored();

    assertThat(cluster.await(asked)).contains(1L);
  }

  @Test
  void badQueriesAreRefusedByName() {
    holdAll(COUNTS).get(homeOf(7)).close();

    assertRefused(
        queries.keyValue("cuonts", Codec.int64(), Codec.int64()).get(1L),
        Reason.NOT_FOUND,
        "'cuonts'");
    assertRefused(
        queries
            .keyValue("counts", Codec.int64(), Codec.float64())
            .range(KeyRange.all(), Paging.first(1)),
        Reason.INVALID,
        "key-value store of int64 to int64");
    assertRefused(
        queries
            .windows("counts", Codec.int64(), Codec.int64())
            .range(KeyRange.all(), Instant.MIN, Instant.MAX, Paging.first(1)),
        Reason.INVALID,
        "asks for windows");
    assertRefused(
        counts.range(KeyRange.all(), new Paging(1, Optional.of("xyz"))), Reason.INVALID, "cursor");

    var waiting = IntStream.range(0, 5).mapToObj(n -> counts.get(7L)).toList();
    assertRefused(counts.get(7L), Reason.UNAVAILABLE, "max-queries");
    waiting.forEach(each -> assertRefused(each, Reason.UNAVAILABLE, "did not answer within"));
    assertRefused(counts.get(7L), Reason.UNAVAILABLE, "did not answer within");
  }

  private void assertRefused(CompletionStage<?> query, Reason reason, String words) {
    assertThatThrownBy(() -> cluster.await(query))
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            RefusedException.class, refused -> assertThat(refused.reason()).isEqualTo(reason));
  }

  private <T> List<T> all(int limit, Function<Paging, CompletionStage<Page<T>>> query) {
    var items = new ArrayList<T>();
    for (var next = Optional.of(Paging.first(limit)); next.isPresent(); ) {
      var page = cluster.await(query.apply(next.get()));
      assertThat(page.items()).hasSizeLessThanOrEqualTo(limit);
      items.addAll(page.items());
      next = page.next();
    }
    return items;
  }

  private static int homeOf(long key) {
    return Partitioner.partitionOf(Codec.int64().encode(key), 0, Long.BYTES, PARTITIONS);
  }

  private <S> List<Holder<S>> holdAll(StoreSpec<S> spec) {
    return IntStream.range(0, PARTITIONS).mapToObj(p -> hold(p % 2, spec, p).restored()).toList();
  }

  private <S> Holder<S> hold(int node, StoreSpec<S> spec, int partition) {
    var changelog = NodeState.changelog(PIPELINE, spec, PARTITIONS);
    return new Holder<>(cluster.node(node).engine(), cluster::await, spec, changelog, partition);
  }
}
