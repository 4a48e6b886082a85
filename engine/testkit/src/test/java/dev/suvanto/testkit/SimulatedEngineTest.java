package dev.suvanto.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Durability;
import dev.suvanto.OnError;
import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.SuvantoException;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.SimulatedFaults.Death;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SimulatedEngineTest {
  private static final TopicSpec<String, String> NOTES =
      TopicSpec.of("notes", Codec.utf8(), Codec.utf8());

  private final SimulatedEngine test = SimulatedEngine.start(1);

  @Test
  void aCrashLeavesTheEngineDownUntilItIsRestarted() {
    send(test, NOTES, "a");
    test.faults().crash();

    assertThat(test.isRunning()).isFalse();
    assertThatThrownBy(() -> send(test, NOTES, "b")).isInstanceOf(SuvantoException.class);
    test.faults().restart();
    assertThat(read(test, NOTES)).containsExactly("a");
  }

  @Test
  void nonsenseIsRefusedAsOnTheRealEngine() {
    assertThatThrownBy(() -> test.advance(Duration.ofSeconds(-1))).hasMessageContaining("go back");
    assertThatThrownBy(() -> test.faults().failForces(-1)).hasMessageContaining("cannot be -1");
    var misspelt = ConfigFactory.parseString("suvanto.group.sesion-timeout = 5s");
    assertThatThrownBy(() -> SimulatedEngine.start(1, misspelt))
        .hasMessageContaining("'suvanto.group.session-timeout'");
  }

  @Test
  void theSeedDecidesWhatAPowerCutLoses() {
    var unforced = NOTES.durability(Durability.MEMORY);
    var survivors = new HashSet<List<@Nullable String>>();
    for (long seed = 0; seed < 20; seed++) {
      var each = SimulatedEngine.start(seed);
      send(each, unforced, "a");
      each.faults().powerCut();
      each.faults().restart();
      survivors.add(read(each, unforced));
    }
    assertThat(survivors).containsExactlyInAnyOrder(List.of(), List.of("a"));
  }

  @Test
  void timePassesWhileASlowDiskForces() {
    send(test, NOTES, "a");
    test.faults().slowDisk(Duration.ofMillis(40));
    var before = test.now();
    var sent = test.engine().topic(NOTES).send("k", "b").toCompletableFuture();

    test.awaitIdle();
    assertThat(sent).isNotDone();
    test.await(sent);
    assertThat(test.now()).isBetween(before.plusMillis(1), before.plusMillis(80));
  }

  @Test
  void aDoomedMachineDiesInsideAStorageStep() {
    send(test, NOTES, "a");
    var death = test.faults().dieAfter(0, Death.POWER_CUT).toCompletableFuture();
    test.advance(Duration.ofMinutes(1));
    assertThat(death).isNotDone();

    assertThatThrownBy(() -> send(test, NOTES, "b")).isInstanceOf(SuvantoException.class);
    assertThat(death).isDone();
    assertThat(test.isRunning()).isFalse();
    test.faults().heal();
    assertThat(read(test, NOTES)).containsExactly("a");
  }

  @Test
  void aFullDiskRefusesUntilItIsFreed() {
    send(test, NOTES, "a");
    test.faults().fillDisk();
    assertThatThrownBy(() -> send(test, NOTES, "b"))
        .isInstanceOfSatisfying(
            RefusedException.class,
            e -> assertThat(e.reason()).isEqualTo(RefusedException.Reason.DISK_FULL));

    test.faults().freeDisk();
    send(test, NOTES, "c");
    assertThat(read(test, NOTES)).containsExactly("a", "c");
  }

  @Test
  void aStartThatCannotForceFailsAndLeavesTheEngineDown() {
    test.faults().crash();
    test.faults().failForces(100);

    assertThatThrownBy(test.faults()::restart).isInstanceOf(SuvantoException.class);
    assertThat(test.isRunning()).isFalse();
    test.faults().heal();
    assertThat(test.isRunning()).isTrue();
  }

  @Test
  void damageIsFoundAfterARestart() {
    test.await(test.engine().topic(NOTES).ready());
    assertThatThrownBy(() -> test.faults().damage("notes", 0)).hasMessageContaining("no record");
    send(test, NOTES, "a");

    test.await(test.engine().admin().resetGroup("g", "notes", Start.oldest()));
    test.faults().damage("notes", 0);
    test.faults().restart();
    assertThatThrownBy(() -> read(test, NOTES)).hasMessageContaining("tail-");

    var row = test.await(test.engine().admin().describeGroup("g")).partitions().get(0);
    assertThat(row.state()).isEqualTo(GroupDescription.State.UNREADABLE);
    assertThat(row.waitingOn()).contains("tail-");
  }

  @Test
  void aDelayOutlastsARestart() {
    var due = test.after(Duration.ofSeconds(5)).toCompletableFuture();
    test.faults().restart();
    test.advance(Duration.ofMillis(4999));
    assertThat(due).isNotDone();
    test.advance(Duration.ofMillis(1));
    assertThat(due).isDone();
  }

  private static void send(TestEngine test, TopicSpec<String, String> spec, String value) {
    test.await(test.engine().topic(spec).send("k", value));
  }

  private static List<@Nullable String> read(TestEngine test, TopicSpec<String, String> spec) {
    var values = new ArrayList<@Nullable String>();
    var reader = test.engine().topic(spec).reader().stopAtEnd().onError(OnError.fail());
    test.await(reader.forEach(entry -> values.add(entry.value())).done());
    return values;
  }
}
