package dev.suvanto.kafka.interop;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.kafka.common.protocol.Errors;

/**
 * One seeded run against one broker: the choices, and a transcript of what came of them. The same
 * seed makes the same choices for as long as two brokers give the same answers.
 */
final class Script {
  final Conversation broker;
  final SplittableRandom random;
  private final long seed;
  private final List<String> transcript = new ArrayList<>();

  private Script(Conversation broker, long seed) {
    this.broker = broker;
    this.seed = seed;
    random = new SplittableRandom(seed);
  }

  static List<String> run(Conversation broker, long seed, int steps) {
    var script = new Script(broker, seed);
    var topics = new TopicSteps(script);
    var writes = new WriteSteps(script);
    var reads = new ReadSteps(script);
    List<Runnable> common =
        List.of(
            writes::plain,
            writes::damaged,
            writes::idempotent,
            writes::transactional,
            writes::transactional,
            writes::end,
            reads::fetch,
            reads::fetch,
            reads::listOffsets,
            reads::commit);
    List<Runnable> rare =
        List.of(
            topics::create,
            topics::grow,
            topics::configure,
            topics::describe,
            topics::deleteRecords,
            writes::takeOver);
    topics.begin();
    for (int i = 0; i < steps; i++) {
      script.pick(script.oneIn(5) ? rare : common).run();
    }
    writes.takeOver();
    topics.finish();
    reads.fetch();
    return script.transcript;
  }

  /** A name that no other seed uses. */
  String named(String name) {
    return "s" + seed + "-" + name;
  }

  /** Mostly a topic that exists from the start. */
  String topic() {
    return named(oneIn(8) ? pick(List.of("late", "absent")) : pick(List.of("log", "log", "table")));
  }

  /** Mostly a partition that exists from the start. */
  int partition() {
    return oneIn(12) ? 2 : random.nextInt(2);
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Notes a step's error or, if there is none, its results, and says whether it succeeded. */
  boolean note(String step, short errorCode, Object... results) {
    transcript.add(step + " -> " + (errorCode == 0 ? List.of(results) : Errors.forCode(errorCode)));
    return errorCode == 0;
  }
}
