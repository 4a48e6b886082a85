package dev.suvanto.bench.pipeline;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.ToLongBiFunction;

/**
 * One pipeline, written for both sides: from stored topics to a topic, exactly once, with commits
 * every second. The rate counts the records of both inputs.
 *
 * @param records how many the left input has
 * @param peerRecords how many of those Kafka Streams gets
 * @param isTable whether the result is each key's last output, rather than all of it
 * @param expected the sum of the result's weights, from the left input and the right
 */
record Operation(
    String name,
    double floor,
    int records,
    int peerRecords,
    Right right,
    Consumer<Ours> ours,
    Consumer<Theirs> theirs,
    boolean isTable,
    ToLongBiFunction<Input, Input> expected)
    implements Workload {

  static final Duration COMMIT = Duration.ofSeconds(1);

  /** Both sides get the whole input. */
  Operation(
      String name,
      double floor,
      int records,
      Right right,
      Consumer<Ours> ours,
      Consumer<Theirs> theirs,
      boolean isTable,
      ToLongBiFunction<Input, Input> expected) {
    this(name, floor, records, records, right, ours, theirs, isTable, expected);
  }

  /** Kafka Streams gets only the start of the input, where all of it would take minutes. */
  Operation cutForPeer(int first) {
    return new Operation(name, floor, records, first, right, ours, theirs, isTable, expected);
  }

  /** What the right input holds. */
  enum Right {
    NOTHING,
    /** Each key once, before the left input starts. */
    TABLE,
    /** As many records as the left, over the same time. */
    STREAM
  }

  @Override
  public Unit unit() {
    return Unit.RECORDS_PER_SECOND;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    return Ours.measure(trial(method));
  }

  @Override
  public double peer(Method method) throws Exception {
    return Operations.peer(method).measure(trial(method, peerRecords));
  }

  Trial trial(Method method) {
    return trial(method, records);
  }

  private Trial trial(Method method, int size) {
    int count = method.scaled(size);
    int keys = method.scaled(Records.KEYS);
    var left = new Input(Records.drawn(count, keys, Records.VALUE_BYTES), Input.START_MS);
    var other =
        switch (right) {
          case NOTHING -> new Input(Records.distinct(0), Input.START_MS);
          case TABLE -> new Input(Records.distinct(keys), Input.START_MS - keys);
          case STREAM -> new Input(left.records().reversed(), Input.START_MS);
        };
    return new Trial(this, method, left, other, expected.applyAsLong(left, other));
  }

  /** An operation at one size. */
  record Trial(Operation operation, Method method, Input left, Input right, long expected) {
    long records() {
      return (long) left.count() + right.count();
    }

    /**
     * So that a round does not pay for the one before it. The heap keeps its size, or the round
     * would pay for getting each page back from the system.
     */
    void collectGarbage() {
      if (method.effort() != Method.Effort.TINY) {
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .setVMOption("MaxHeapFreeRatio", "100");
        System.gc();
      }
    }

    Result newResult() {
      return new Result(operation.isTable());
    }

    void check(Result result) {
      Method.check("The result of " + operation.name(), result.sum(), expected);
    }
  }
}
