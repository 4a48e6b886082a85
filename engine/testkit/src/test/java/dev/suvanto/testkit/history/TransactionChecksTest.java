package dev.suvanto.testkit.history;

import static dev.suvanto.testkit.history.Script.MEMORY;
import static dev.suvanto.testkit.history.Script.PARTITION;
import static dev.suvanto.testkit.history.Script.PLAIN;
import static dev.suvanto.testkit.history.Script.plant;
import static dev.suvanto.testkit.history.Violation.Kind.HANGING_TRANSACTION;
import static dev.suvanto.testkit.history.Violation.Kind.LOST_WRITE;
import static dev.suvanto.testkit.history.Violation.Kind.NOT_EXACTLY_ONCE;
import static dev.suvanto.testkit.history.Violation.Kind.REFUSED_WRITE_READ;
import static dev.suvanto.testkit.history.Violation.Kind.TORN_TRANSACTION;
import static dev.suvanto.testkit.history.Violation.Kind.UNCOMMITTED_READ;
import static dev.suvanto.testkit.history.Violation.Kind.WRONG_TABLE;
import static dev.suvanto.testkit.history.Violation.Kind.ZOMBIE_COMMIT;

import dev.suvanto.Entry;
import dev.suvanto.Position;
import dev.suvanto.testkit.history.Script.Item;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each case is played twice: with its fault, which must be found, and as a near miss. */
class TransactionChecksTest {
  @TestFactory
  Stream<DynamicTest> atomicity() {
    return Stream.of(
        plant(
            TORN_TRANSACTION,
            "half of a transaction of unknown outcome is read",
            PLAIN,
            (s, bad) -> {
              var unit = holder(s).begin();
              var a = send(s, unit, "a", 0).ok();
              send(s, unit, "b", 1).ok();
              commit(unit, Outcome.UNKNOWN);
              var plain = s.put("c", 3);
              s.audit(bad ? new Item[] {a, plain} : new Item[] {plain});
            }),
        plant(
            TORN_TRANSACTION,
            "a commit goes ahead of a write, which never arrives",
            PLAIN,
            (s, bad) -> {
              var unit = holder(s).begin();
              var a = send(s, unit, "a", 0).ok();
              var b = send(s, unit, "b", 1).end(Outcome.UNKNOWN);
              commit(unit, Outcome.OK);
              s.audit(bad ? new Item[] {a} : new Item[] {a, b});
              s.history.finished();
            }),
        plant(
            TORN_TRANSACTION,
            "a transaction is committed without a write that was refused",
            PLAIN,
            (s, bad) -> {
              var unit = holder(s).begin();
              send(s, unit, "a", 0).end(Outcome.REFUSED);
              commit(unit, bad ? Outcome.OK : Outcome.REFUSED);
            }),
        plant(
            LOST_WRITE,
            "a power cut takes the memory part of a transaction that also wrote to a disk topic",
            MEMORY,
            (s, bad) -> {
              var unit = holder(s).begin();
              send(s, unit, "a", 0).ok();
              if (bad) {
                unit.write("p", "on disk", "b", false).ok(new Position("on disk", 0, 0));
              }
              commit(unit, Outcome.OK);
              s.suffer(Trouble.POWER_CUT);
              s.history.settled(PARTITION, 2, 2);
              s.audit();
            }));
  }

  @TestFactory
  Stream<DynamicTest> isolation() {
    return Stream.of(
        plant(
            REFUSED_WRITE_READ,
            "an aborted write is read",
            PLAIN,
            (s, bad) -> {
              var unit = holder(s).begin();
              var a = send(s, unit, "a", 0).ok();
              s.read(bad ? s.reader() : s.reader(Trait.READS_UNCOMMITTED), a);
              unit.end(Outcome.REFUSED);
              s.audit();
            }),
        plant(
            UNCOMMITTED_READ,
            "a write is read while its transaction is open",
            PLAIN,
            (s, bad) -> {
              var unit = holder(s).begin();
              var a = send(s, unit, "a", 0).ok();
              s.read(bad ? s.reader() : s.reader(Trait.READS_UNCOMMITTED), a);
              commit(unit, Outcome.OK);
            }),
        plant(
            UNCOMMITTED_READ,
            "a table shows a transaction that a crash left open",
            PLAIN,
            (s, bad) -> {
              var unit = holder(s).begin();
              var a = send(s, unit, "a", 0).ok();
              if (!bad) {
                unit.committing();
              }
              s.suffer(Trouble.CRASH);
              s.table(a);
            }),
        plant(
            WRONG_TABLE,
            "a table lacks a record that no transaction hides any more",
            PLAIN,
            (s, bad) -> {
              var unit = holder(s).begin();
              send(s, unit, "a", 0).ok();
              var plain = s.put("b", 1);
              unit.end(Outcome.REFUSED);
              if (bad) {
                s.read(s.reader(), plain);
              }
              s.table();
            }),
        plant(
            HANGING_TRANSACTION,
            "a transaction never ends",
            PLAIN,
            (s, bad) -> s.history.settled(PARTITION, bad ? 3 : 5, 5)));
  }

  @TestFactory
  Stream<DynamicTest> fencing() {
    return Stream.of(
        plant(
            ZOMBIE_COMMIT,
            "a holder commits after its successor is ready",
            PLAIN,
            (s, bad) -> {
              var unit = holder(s).begin();
              var successor = s.history.claim("id");
              if (!bad) {
                unit.committing();
              }
              successor.end(Outcome.OK);
              if (bad) {
                unit.committing();
              }
              unit.end(Outcome.OK);
            }),
        plant(
            ZOMBIE_COMMIT,
            "two holders that started together both go on",
            PLAIN,
            (s, bad) -> {
              var one = s.history.claim("id");
              var other = s.history.claim("id");
              one.end(Outcome.OK);
              other.end(Outcome.OK);
              commit(one.begin(), Outcome.OK);
              commit(other.begin(), bad ? Outcome.OK : Outcome.REFUSED);
            }));
  }

  @TestFactory
  Stream<DynamicTest> exactlyOnce() {
    return Stream.of(
        plant(
            NOT_EXACTLY_ONCE,
            "an input that is handled again has both outputs committed",
            PLAIN,
            (s, bad) -> {
              var job = s.history.derivation("t", "out");
              var a = s.put("a", 0);
              long first = job.output(a.entry(), a.write().id());
              long second = job.output(a.entry(), a.write().id());
              var reader = s.history.reader("r", "out");
              if (bad) {
                reader.read(output(0), first);
              }
              reader.read(output(2), second);
            }),
        plant(
            NOT_EXACTLY_ONCE,
            "an input's position is committed without its output",
            PLAIN,
            (s, bad) -> {
              var job = s.history.derivation("t", "out");
              var a = s.put("a", 0);
              long only = job.output(a.entry(), a.write().id());
              s.audit(a);
              if (!bad) {
                s.history.reader("r", "out").read(output(0), only);
              }
              s.history.finished();
            }),
        plant(
            LOST_WRITE,
            "a power cut takes a committed output from a memory topic",
            PLAIN,
            (s, bad) -> {
              s.history.topic(MEMORY);
              var job = s.history.derivation("in", "t");
              var first = s.item(s.history.write("p", "in", "a", false), "a", "v", 0);
              long output = job.output(first.entry(), first.write().id());
              s.reader(bad ? Trait.STARTS_ANYWHERE : Trait.READS_UNCOMMITTED)
                  .read(first.entry(), output);
              s.suffer(Trouble.POWER_CUT);
              s.history.settled(PARTITION, 2, 2);
              s.audit();
            }));
  }

  private static Claim holder(Script s) {
    var claim = s.history.claim("id");
    claim.end(Outcome.OK);
    return claim;
  }

  private static Item send(Script s, Unit unit, String key, long offset) {
    return s.item(unit.write("p", "t", key, false), key, "v", offset);
  }

  private static void commit(Unit unit, Outcome outcome) {
    unit.committing();
    unit.end(outcome);
  }

  private static Entry<String, String> output(long offset) {
    return new Entry<>("out", 0, offset, 0, "a", "v", List.of());
  }
}
