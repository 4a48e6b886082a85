package dev.suvanto.bench.survey;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.bench.harness.Host;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import java.util.Map;

/** Replays a load that was written once. */
record Read<V>(String name, Load<V> load, Replay way) implements Survey.Row {
  @Override
  public double suvanto(Method method) throws Exception {
    var input = new Input<>(load, method);
    try (var side = new SuvantoSide(method);
        var host = new Host(ConfigFactory.empty())) {
      var topic = side.create(input.spec(name));
      Writing.SEND.write(topic, input, host.system());
      return method.median(
          Survey.WARM_UPS,
          () -> {
            long start = System.nanoTime();
            way.read(topic, input, host.system());
            return Sample.rate((long) way.readers * input.count(), start);
          });
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    return through(Survey.broker(method), method);
  }

  double through(KafkaSide side, Method method) throws Exception {
    var input = new Input<>(load, method);
    var topic = side.createTopic(load.partitions(), Map.of());
    Write.fill(side, topic, input, Writing.SEND);
    double rate = method.median(Survey.WARM_UPS, () -> way.read(side, topic, input));
    side.deleteTopic(topic);
    return rate;
  }
}
