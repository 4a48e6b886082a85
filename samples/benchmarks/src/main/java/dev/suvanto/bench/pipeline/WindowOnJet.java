package dev.suvanto.bench.pipeline;

import static java.util.Objects.requireNonNull;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.aggregate.AggregateOperations;
import com.hazelcast.jet.datamodel.KeyedWindowResult;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.SinkBuilder;
import com.hazelcast.jet.pipeline.SourceBuilder;
import com.hazelcast.jet.pipeline.SourceBuilder.SourceBuffer;
import com.hazelcast.jet.pipeline.WindowDefinition;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/**
 * The {@code window} pipeline against embedded Hazelcast Jet. Jet is fed by a generator on each of
 * its threads, emits each window once, and has no log, codec or snapshot.
 */
record WindowOnJet(String name, double floor, Operation window) implements Workload {
  private static final int WARM_UPS = 3;
  private static final int RECORDS_PER_FILL = 1_024;
  private static final String INPUT = "input";
  private static final String TOTAL = "total";

  @Override
  public Unit unit() {
    return window.unit();
  }

  @Override
  public double suvanto(Method method) throws Exception {
    return window.suvanto(method);
  }

  @Override
  public double peer(Method method) throws Exception {
    var trial = window.trial(method);
    var jet = Hazelcast.newHazelcastInstance(onLoopbackAlone());
    try {
      jet.getUserContext().put(INPUT, trial.left());
      return method.median(WARM_UPS, () -> round(jet, trial));
    } finally {
      jet.shutdown();
    }
  }

  /** By default it would report to its maker, and look for other members on the network. */
  private static Config onLoopbackAlone() {
    var config =
        new Config()
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.local.localAddress", "127.0.0.1")
            .setProperty("hazelcast.logging.type", "none");
    config.getJetConfig().setEnabled(true);
    var network = config.getNetworkConfig().setPort(0);
    network.getInterfaces().setEnabled(true).addInterface("127.0.0.1");
    network.getJoin().getMulticastConfig().setEnabled(false);
    network.getJoin().getAutoDetectionConfig().setEnabled(false);
    network.getJoin().getTcpIpConfig().setEnabled(false);
    return config;
  }

  private static Sample round(HazelcastInstance jet, Operation.Trial trial) {
    var input = trial.left();
    var total = new LongAdder();
    jet.getUserContext().put(TOTAL, total);
    var source =
        SourceBuilder.batch(
                "generator",
                context ->
                    new Generator(
                        (Input)
                            requireNonNull(context.hazelcastInstance().getUserContext().get(INPUT)),
                        context.globalProcessorIndex(),
                        context.totalParallelism()))
            .fillBufferFn(Generator::fill)
            .distributed(Runtime.getRuntime().availableProcessors())
            .build();
    var sink =
        SinkBuilder.sinkBuilder(
                "total",
                context -> (LongAdder) context.hazelcastInstance().getUserContext().get(TOTAL))
            .<KeyedWindowResult<Long, Long>>receiveFn((sum, result) -> sum.add(result.result()))
            .build();
    var pipeline = Pipeline.create();
    pipeline
        .readFrom(source)
        .addTimestamps(Event::timeMs, 0)
        .groupingKey(Event::key)
        .window(WindowDefinition.tumbling(Duration.ofMinutes(1).toMillis()))
        .aggregate(AggregateOperations.counting())
        .writeTo(sink);
    trial.collectGarbage();
    long start = System.nanoTime();
    jet.getJet().newJob(pipeline).join();
    var sample = Sample.rate(input.count(), start);
    Method.check("The result of Jet", total.sum(), input.count());
    return sample;
  }

  private record Event(Long key, long timeMs) {}

  /** Makes every so many-th record. */
  private static final class Generator {
    private final Input input;
    private final int stride;
    private int next;

    Generator(Input input, int first, int stride) {
      this.input = input;
      this.stride = stride;
      next = first;
    }

    void fill(SourceBuffer<Event> buffer) {
      for (int i = 0; i < RECORDS_PER_FILL && next < input.count(); i++, next += stride) {
        buffer.add(new Event(input.records().key(next), input.timeMs(next)));
      }
      if (next >= input.count()) {
        buffer.close();
      }
    }
  }
}
