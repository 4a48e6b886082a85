package dev.suvanto.bench;

import static dev.suvanto.Durability.DISK;
import static dev.suvanto.Durability.MEMORY;

import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import dev.suvanto.bench.limit.Growth;
import dev.suvanto.bench.limit.Heap;
import dev.suvanto.bench.limit.Limit;
import dev.suvanto.bench.limit.ManyEntities;
import dev.suvanto.bench.limit.ManyPartitions;
import dev.suvanto.bench.limit.SmallHeap;
import dev.suvanto.bench.pipeline.Operations;
import dev.suvanto.bench.survey.Survey;
import dev.suvanto.bench.workload.Compact;
import dev.suvanto.bench.workload.Consume;
import dev.suvanto.bench.workload.Failover;
import dev.suvanto.bench.workload.Latency;
import dev.suvanto.bench.workload.Lookup;
import dev.suvanto.bench.workload.Persist;
import dev.suvanto.bench.workload.Produce;
import dev.suvanto.bench.workload.Rebalance;
import dev.suvanto.bench.workload.Restore;
import dev.suvanto.bench.workload.Start;
import dev.suvanto.bench.workload.Transact;
import dev.suvanto.bench.workload.Upsert;
import dev.suvanto.bench.workload.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every row, with its floor. */
final class Workloads {
  private static final Produce PRODUCE_MEMORY =
      new Produce("produce-memory", 5, MEMORY, 5_000_000, 100, 1);
  private static final Latency LATENCY_MEMORY = new Latency("latency-memory", 15, MEMORY);
  private static final Workload START = new Start("start", 1.5);

  private static final List<Workload> ENGINE =
      List.of(
          PRODUCE_MEMORY,
          new Produce("produce-disk", 2.5, DISK, 5_000_000, 100, 1),
          new Produce("produce-1k", 5, MEMORY, 1_000_000, 1_024, 1),
          new Consume("consume", 2),
          LATENCY_MEMORY,
          new Latency("latency-disk", 8, DISK),
          START,
          new Rebalance("rebalance", 30, Duration.ofSeconds(3)),
          new Rebalance("rebalance-matched", 0, Duration.ofSeconds(1)),
          new Compact("compact", 2),
          new Restore("restore", 3),
          new Lookup("lookup", 2),
          new Produce("replicated", 2, MEMORY, 5_000_000, 100, 3),
          new Failover("failover", 2, Map.of()),
          new Failover("failover-matched", 0, Failover.OUR_TIMERS),
          new Transact("transactions", 8),
          new Persist("journal", 5),
          new Upsert("sql-sink", 2, false),
          new Upsert("sql-sink-update", 0, true),
          Operations.WINDOW_ON_JET,
          new Limit("journal-recovery", Unit.TIMES, ManyEntities::recovery, 2),
          new Wire("wire-produce", 1.2, PRODUCE_MEMORY),
          new Wire("wire-latency", 2, LATENCY_MEMORY),
          new Limit("heap-stream", Unit.MEGABYTES, SmallHeap::stream, SmallHeap.HEAP_MB),
          new Limit("heap-compact", Unit.MEGABYTES, SmallHeap::compact, SmallHeap.HEAP_MB),
          new Limit("heap-table", Unit.TIMES, Heap::tableOverRawBytes, 1.5),
          new Limit(
              "partitions-produce",
              Unit.RECORDS_PER_SECOND,
              ManyPartitions::produce,
              method -> PRODUCE_MEMORY.suvanto(method) / 3),
          new Limit(
              "partitions-restart",
              Unit.MILLISECONDS,
              ManyPartitions::restart,
              method -> 5 * START.suvanto(method)),
          new Limit("partitions-idle", Unit.PERCENT_OF_A_CORE, ManyPartitions::idle, 2),
          new Limit("growth-records", Unit.TIMES, Growth::records, Growth.BOUND),
          new Limit("growth-keys", Unit.TIMES, Growth::keys, Growth.BOUND),
          new Limit("growth-groups", Unit.TIMES, Growth::groups, Growth.BOUND),
          new Limit("growth-partitions", Unit.TIMES, Growth::partitions, Growth.BOUND));

  static final List<Workload> ALL =
      Stream.of(ENGINE, Operations.ALL, Survey.ALL).flatMap(List::stream).toList();

  private Workloads() {}
}
