package dev.suvanto.testkit.history;

import static dev.suvanto.testkit.history.Script.COMPACTED;
import static dev.suvanto.testkit.history.Script.EXPIRING;
import static dev.suvanto.testkit.history.Script.MEMORY;
import static dev.suvanto.testkit.history.Script.PARTITION;
import static dev.suvanto.testkit.history.Script.PLAIN;
import static dev.suvanto.testkit.history.Script.plant;
import static dev.suvanto.testkit.history.Violation.Kind.CONFLICT;
import static dev.suvanto.testkit.history.Violation.Kind.DUPLICATE;
import static dev.suvanto.testkit.history.Violation.Kind.INVENTED_RECORD;
import static dev.suvanto.testkit.history.Violation.Kind.LOST_COMMIT;
import static dev.suvanto.testkit.history.Violation.Kind.LOST_WRITE;
import static dev.suvanto.testkit.history.Violation.Kind.NO_PROGRESS;
import static dev.suvanto.testkit.history.Violation.Kind.REFUSED_WRITE_READ;
import static dev.suvanto.testkit.history.Violation.Kind.REORDERED;
import static dev.suvanto.testkit.history.Violation.Kind.RESURRECTED;
import static dev.suvanto.testkit.history.Violation.Kind.SKIPPED;
import static dev.suvanto.testkit.history.Violation.Kind.TWO_OWNERS;
import static dev.suvanto.testkit.history.Violation.Kind.UNSEEN_WRITE;
import static dev.suvanto.testkit.history.Violation.Kind.WENT_BACK;
import static dev.suvanto.testkit.history.Violation.Kind.WRONG_TABLE;

import dev.suvanto.Durability;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each case is played twice: with its fault, which must be found, and as a near miss. */
class CheckerTest {
  @TestFactory
  Stream<DynamicTest> writes() {
    return Stream.of(
        plant(
            LOST_WRITE,
            "an acknowledged write is gone",
            PLAIN,
            (s, bad) -> {
              var a = s.put("a", 0);
              var b = s.send("b", 1);
              if (bad) {
                b.ok();
              } else {
                b.end(Outcome.UNKNOWN);
              }
              s.suffer(Trouble.POWER_CUT);
              s.audit(a);
            }),
        plant(
            LOST_WRITE,
            "a write of unknown outcome is read, then gone",
            PLAIN,
            (s, bad) -> {
              var a = s.send("a", 0).end(Outcome.UNKNOWN);
              if (bad) {
                s.audit(a);
              }
              s.audit();
            }),
        plant(
            LOST_WRITE,
            "a mere crash loses from a memory topic",
            MEMORY,
            (s, bad) -> {
              var w = s.fill(2);
              s.suffer(bad ? Trouble.CRASH : Trouble.POWER_CUT);
              s.audit(w[0]);
            }),
        plant(
            LOST_WRITE,
            "a power cut takes from the middle",
            MEMORY,
            (s, bad) -> {
              var w = s.fill(3);
              s.suffer(Trouble.POWER_CUT);
              s.audit(w[0], w[bad ? 2 : 1]);
            }),
        plant(
            LOST_WRITE,
            "a write after the power cut is gone",
            MEMORY,
            (s, bad) -> {
              s.suffer(Trouble.POWER_CUT);
              s.put("a", 0);
              s.suffer(bad ? Trouble.FULL_DISK : Trouble.FAILED_FORCE);
              s.audit();
            }),
        plant(
            LOST_WRITE,
            "compaction drops a key's last value",
            COMPACTED,
            (s, bad) -> {
              s.put("a", 0);
              s.audit(s.put(bad ? "b" : "a", 1));
            }),
        plant(
            LOST_WRITE,
            "a value gives way to a write that never landed",
            COMPACTED,
            (s, bad) -> {
              s.put("a", 0);
              var later = s.send("a", 1).end(Outcome.UNKNOWN);
              s.audit(bad ? new Script.Item[0] : new Script.Item[] {later});
            }),
        plant(
            LOST_WRITE,
            "a value gives way to a tombstone that had failed before it, on a sound network",
            COMPACTED,
            (s, bad) -> {
              if (!bad) {
                s.history.trouble(Trouble.NETWORK);
              }
              s.history.write("another", "t", "a", true).end(Outcome.UNKNOWN);
              s.put("a", 0);
              s.history.healed();
              s.pass(1_000_000);
              s.audit();
            }),
        plant(
            LOST_WRITE,
            "compaction ignores its lag",
            COMPACTED.keepHistory(Duration.ofSeconds(10)),
            (s, bad) -> {
              s.put("a", 0);
              var later = s.put("a", 1);
              s.pass(bad ? 9 : 10);
              s.audit(later);
            }),
        plant(
            LOST_WRITE,
            "a tombstone goes early",
            COMPACTED,
            (s, bad) -> {
              s.put("a", 0);
              s.delete("a", 1);
              s.pass(bad ? 99 : 100);
              s.audit();
            }),
        plant(
            LOST_WRITE,
            "retention comes early",
            EXPIRING,
            (s, bad) -> {
              s.put("a", 0);
              s.pass(bad ? 99 : 100);
              s.audit(s.put("b", 1));
            }),
        plant(
            LOST_WRITE,
            "damage is cut off in silence",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              s.history.damaged("t", 0);
              var reader = s.read(s.reader(), w[0]);
              if (bad) {
                reader.caughtUp(0);
              } else {
                s.history.finished();
              }
            }),
        plant(
            UNSEEN_WRITE,
            "nobody reads a write",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              s.read(s.reader(), Arrays.copyOf(w, bad ? 1 : 2)).left();
              s.history.finished();
            }),
        plant(
            DUPLICATE,
            "a retry lands twice",
            PLAIN,
            (s, bad) -> {
              var a = s.put("a", 0);
              s.audit(a, bad ? a.at(1) : s.put("a", 1));
            }),
        plant(
            DUPLICATE,
            "a write moves with no loss to explain it",
            MEMORY,
            (s, bad) -> {
              var a = s.send("a", 0);
              s.read(s.reader(), a);
              s.suffer(bad ? Trouble.FULL_DISK : Trouble.FAILED_FORCE);
              a.at(1).ok();
            }),
        plant(
            CONFLICT,
            "an offset is given twice",
            MEMORY,
            (s, bad) -> {
              s.put("a", 0);
              s.suffer(bad ? Trouble.CRASH : Trouble.POWER_CUT);
              s.put("b", 0);
            }),
        plant(
            CONFLICT,
            "both holders of an offset precede the power cut",
            MEMORY,
            (s, bad) -> {
              s.put("a", 0);
              s.put("b", bad ? 0 : 1);
              s.suffer(Trouble.POWER_CUT);
            }),
        plant(
            REFUSED_WRITE_READ,
            "a refused write is read",
            PLAIN,
            (s, bad) -> s.audit(s.send("a", 0).end(bad ? Outcome.REFUSED : Outcome.UNKNOWN))),
        plant(
            INVENTED_RECORD,
            "a record changes its key",
            PLAIN,
            (s, bad) -> s.read(s.reader(), s.item(s.put("a", 0).write(), bad ? "b" : "a", "v", 0))),
        plant(
            REORDERED,
            "one producer's writes swap",
            PLAIN,
            (s, bad) -> {
              s.put("a", 1);
              s.item(s.history.write(bad ? "p" : "q", "t", "b", false), "b", "v", 0).ok();
            }));
  }

  @TestFactory
  Stream<DynamicTest> readers() {
    return Stream.of(
        plant(
            SKIPPED,
            "a reader skips what retention took",
            EXPIRING,
            (s, bad) -> {
              var w = s.fill(3);
              var reader = s.read(bad ? s.reader() : s.reader(Trait.SKIPS_DELETED), w[0]);
              var other = s.read(s.reader(), w[0]);
              s.pass(100);
              s.read(reader, w[2]);
              s.read(other, w[1]);
            }),
        plant(
            SKIPPED,
            "a reader starts late",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              s.read(bad ? s.reader() : s.reader(Trait.STARTS_ANYWHERE), w[1]);
              s.audit(w);
            }),
        plant(
            SKIPPED,
            "a group skips over a crash",
            PLAIN,
            (s, bad) -> {
              var traits = bad ? new Trait[0] : new Trait[] {Trait.COMMITS_BEFORE};
              var w = s.fill(3);
              s.read(s.member(traits), w[0]);
              s.suffer(Trouble.CRASH);
              s.read(s.member(traits), w[2]);
              s.audit(w);
            }),
        plant(
            SKIPPED,
            "a group misses the records that refill a cut log",
            MEMORY,
            (s, bad) -> {
              var old = s.fill(3);
              s.read(s.member(), old).left();
              s.suffer(Trouble.POWER_CUT);
              var fresh = new Script.Item[] {s.put("x", 1), s.put("y", 2), s.put("z", 3)};
              s.read(s.member(), Arrays.copyOfRange(fresh, bad ? 2 : 0, 3));
              s.audit(old[0], fresh[0], fresh[1], fresh[2]);
            }),
        plant(
            WENT_BACK,
            "a reader goes back unasked",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              var reader = s.read(s.reader(), w);
              if (!bad) {
                reader.sought(0);
              }
              s.read(reader, w);
            }),
        plant(
            WENT_BACK,
            "a handled entry is retried",
            PLAIN,
            (s, bad) -> {
              var a = s.put("a", 0);
              var reader = s.reader();
              reader.handling(a.entry(), a.write().id());
              if (bad) {
                reader.handled(a.entry().position());
              } else {
                reader.failed(a.entry().position());
              }
              s.read(reader, a);
            }),
        plant(
            WENT_BACK,
            "a hand-over repeats",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              var first = s.read(s.member(), w);
              if (!bad) {
                first.died();
              }
              s.read(s.member(), w);
            }),
        plant(
            WENT_BACK,
            "a crash excuses repeats for ever",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              s.read(s.member(), w);
              s.suffer(Trouble.CRASH);
              var next = s.read(s.member(), w);
              if (!bad) {
                next.lapsed();
              }
              s.read(s.member(), w[1]);
            }),
        plant(
            WENT_BACK,
            "at most once repeats",
            PLAIN,
            (s, bad) -> {
              var trait = bad ? Trait.COMMITS_BEFORE : Trait.COMMITS_BY_HAND;
              var a = s.put("a", 0);
              s.read(s.member(trait), a).died();
              s.read(s.member(trait), a);
            }),
        plant(
            LOST_COMMIT,
            "a commit by hand is forgotten",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              s.read(s.member(Trait.COMMITS_BY_HAND), w)
                  .commit(w[0].entry().position())
                  .end(bad ? Outcome.OK : Outcome.UNKNOWN);
              s.suffer(Trouble.POWER_CUT);
              s.read(s.member(Trait.COMMITS_BY_HAND), w);
            }),
        plant(
            LOST_COMMIT,
            "the commit of a drain is forgotten",
            MEMORY,
            (s, bad) -> {
              var w = s.fill(2);
              var first = s.read(s.member(), w);
              if (bad) {
                first.left();
              }
              s.suffer(Trouble.POWER_CUT);
              s.read(s.member(), w);
            }),
        plant(
            LOST_COMMIT,
            "the commit of a hand-over is forgotten",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              s.read(s.member(), w[0]);
              s.read(s.member(), w[1]);
              s.suffer(Trouble.CRASH);
              s.read(s.member(), w[bad ? 0 : 1]);
            }),
        plant(
            LOST_COMMIT,
            "a described position falls",
            PLAIN,
            (s, bad) -> {
              s.read(s.member(), s.fill(3));
              s.history.committed("g", PARTITION, 2);
              s.suffer(Trouble.POWER_CUT);
              s.history.committed("g", PARTITION, bad ? 1 : 2);
            }),
        plant(
            LOST_COMMIT,
            "a successor starts past records that are still there",
            COMPACTED,
            (s, bad) -> {
              s.read(s.member(), s.put("a", 0)).died();
              s.read(s.member(), s.put(bad ? "b" : "a", 1));
              s.history.committed("g", PARTITION, 0);
            }),
        plant(
            TWO_OWNERS,
            "two members work at once",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              var first = s.member();
              if (!bad) {
                first.lapsed();
              }
              first.handling(w[0].entry(), w[0].write().id());
              s.read(s.member(), w[1]);
            }),
        plant(
            TWO_OWNERS,
            "two members hold a partition",
            PLAIN,
            (s, bad) -> {
              var first = s.member();
              var held = Map.of(first, Set.of(PARTITION), s.member(), Set.of(PARTITION));
              s.history.trouble(bad ? Trouble.FULL_DISK : Trouble.NETWORK);
              s.history.assignments(held);
            }),
        plant(
            WENT_BACK,
            "two members take turns",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(4);
              var old = s.read(s.member(), w[0], w[1]);
              if (!bad) {
                s.history.trouble(Trouble.NETWORK);
              }
              var next = s.read(s.member(), w[0]);
              s.read(old, w[2]);
              s.read(next, w[1], w[2], w[3]);
              s.read(old, w[3]);
            }),
        plant(
            RESURRECTED,
            "a prompt reader gets a value without its tombstone",
            COMPACTED,
            (s, bad) -> {
              var a = s.put("a", 0);
              s.delete("a", 1);
              s.pass(1000);
              var reader = s.read(s.reader(), a);
              s.pass(bad ? 99 : 100);
              reader.caughtUp(0);
            }));
  }

  @TestFactory
  Stream<DynamicTest> tablesAndProgress() {
    return Stream.of(
        plant(
            WRONG_TABLE,
            "a table is stale",
            COMPACTED,
            (s, bad) -> {
              var old = s.put("a", 0);
              var later = s.send("a", 1);
              var early = s.history.lookup("t", "a");
              later.ok();
              early.ok(Map.of("a", old.write().id()));
              s.table(bad ? old : later);
            }),
        plant(
            WRONG_TABLE,
            "a table lacks a key",
            COMPACTED,
            (s, bad) -> {
              s.put("a", 0);
              s.history.write("p", "t", "a", true).end(bad ? Outcome.REFUSED : Outcome.UNKNOWN);
              s.table();
            }),
        plant(
            WRONG_TABLE,
            "a table drops a key before retention",
            EXPIRING,
            (s, bad) -> {
              s.put("a", 0);
              s.pass(bad ? 99 : 100);
              s.table();
            }),
        plant(
            WRONG_TABLE,
            "a table has another key's value",
            COMPACTED,
            (s, bad) -> {
              var w = s.fill(2);
              s.history.lookup("t", "k0").ok(Map.of("k0", w[bad ? 1 : 0].write().id()));
            }),
        plant(
            WRONG_TABLE,
            "a table keeps what a power cut took",
            MEMORY,
            (s, bad) -> {
              var w = s.fill(2);
              s.suffer(Trouble.POWER_CUT);
              var fresh = s.put("x", 1);
              s.table(
                  bad ? new Script.Item[] {w[0], w[1], fresh} : new Script.Item[] {w[0], fresh});
            }),
        plant(
            REFUSED_WRITE_READ,
            "a table holds a refused write",
            COMPACTED,
            (s, bad) -> s.table(s.send("a", 0).end(bad ? Outcome.REFUSED : Outcome.UNKNOWN))),
        plant(
            RESURRECTED,
            "a deleted key comes back",
            COMPACTED.durability(Durability.MEMORY),
            (s, bad) -> {
              var a = s.put("a", 0);
              s.delete("a", 1);
              s.suffer(bad ? Trouble.CRASH : Trouble.POWER_CUT);
              s.table(a);
            }),
        plant(
            NO_PROGRESS,
            "a write is never answered",
            PLAIN,
            (s, bad) -> {
              s.history.trouble(Trouble.FAILED_FORCE);
              s.send("a", 0);
              if (bad) {
                s.history.healed();
              }
              s.history.finished();
            }),
        plant(
            NO_PROGRESS,
            "writes keep failing",
            PLAIN,
            (s, bad) -> {
              s.suffer(Trouble.FULL_DISK);
              s.send("a", 0).end(Outcome.REFUSED);
              if (!bad) {
                s.audit(s.put("a", 0));
              }
              s.history.finished();
            }),
        plant(
            NO_PROGRESS,
            "a live member stays behind",
            PLAIN,
            (s, bad) -> {
              var w = s.fill(2);
              var member = s.read(s.member(), w[0]);
              if (!bad) {
                member.died();
              }
              s.audit(w);
              s.history.finished();
            }));
  }
}
