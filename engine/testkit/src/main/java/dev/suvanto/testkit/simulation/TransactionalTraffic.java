package dev.suvanto.testkit.simulation;

import dev.suvanto.Durability;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.workload.Consumer;
import dev.suvanto.testkit.workload.Keys;
import dev.suvanto.testkit.workload.Rate;
import dev.suvanto.testkit.workload.TransactionalWriter;
import dev.suvanto.testkit.workload.Transformer;
import dev.suvanto.testkit.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Draws the clients that use transactions. They share the other clients' topics, and also write to
 * topics that keep everything, where nothing can excuse a missing record.
 */
final class TransactionalTraffic {
  private final Dice dice;
  private final UnaryOperator<TopicSpec<String, byte[]>> adjust;
  private Workload workload;

  private TransactionalTraffic(
      Workload workload, Dice dice, UnaryOperator<TopicSpec<String, byte[]>> adjust) {
    this.workload = workload;
    this.dice = dice;
    this.adjust = adjust;
  }

  static Workload addTo(
      Workload workload, Dice dice, UnaryOperator<TopicSpec<String, byte[]>> adjust) {
    var traffic = new TransactionalTraffic(workload, dice, adjust);
    int mix = dice.between(0, 3);
    if (mix != 0) {
      traffic.addWriters();
    }
    if (mix <= 1) {
      traffic.addTransformers();
    }
    return traffic.workload;
  }

  private void addWriters() {
    var topics = new ArrayList<>(workload.topics().stream().map(TopicSpec::name).toList());
    if (!dice.oneIn(3)) {
      topics.add(addTopic("ledger"));
    }
    for (int i = dice.between(1, 3); i > 0; i--) {
      workload =
          workload.with(
              TransactionalWriter.of(dice.oneOf(List.of("x", "y")), topics.toArray(String[]::new))
                  .keys(Keys.uniform(dice.scale(3, 100)))
                  .rate(Rate.steady(dice.scale(3, 25)))
                  .records(dice.between(2, 5))
                  .staysOpen(dice.oneIn(4) ? Duration.ZERO : dice.ms(20, 4000))
                  .aborts(dice.oneOf(List.of(0.0, 0.2, 0.5)))
                  .deletes(dice.oneOf(List.of(0.0, 0.1, 0.4))));
    }
  }

  private void addTransformers() {
    var plain = Transformer.of(dice.oneOf(workload.topics()).name(), addTopic("out"));
    workload = workload.with(plain);
    for (int i = dice.between(0, 2); i > 0; i--) {
      var start = dice.time(Duration.ZERO, workload.length());
      var late = plain.joinsAt(start);
      workload =
          workload.with(dice.oneIn(2) ? late : late.crashesAt(dice.time(start, workload.length())));
    }
  }

  private String addTopic(String name) {
    var spec = TopicSpec.of(name, Codec.utf8(), Codec.bytes()).partitions(dice.between(1, 2));
    if (dice.oneIn(2)) {
      spec =
          spec.durability(Durability.MEMORY)
              .setting("flush.ms", Integer.toString(dice.scale(200, 5000)));
    }
    workload = workload.topic(adjust.apply(spec));
    if (dice.oneIn(2)) {
      workload = workload.with(Consumer.reader(name));
    }
    return name;
  }
}
