package dev.suvanto.engine.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.actors.stage.Stage;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ConvoyTest {
  private final SeededScheduler scheduler = new SeededScheduler(1, 0);
  private final Stage stage = scheduler.newStage();
  private final Convoy convoy = new Convoy(Runnable::run);
  private final Map<String, CompletableFuture<Answer>> started = new LinkedHashMap<>();

  private void write(String... ids) {
    for (var id : ids) {
      convoy.join(
          stage,
          Runnable::run,
          id,
          () -> started.computeIfAbsent(id, any -> new CompletableFuture<>()));
    }
  }

  private void answerAll() {
    started.values().forEach(write -> write.complete(Answer.DONE));
    started.clear();
  }

  private void makeRegulars(String... ids) {
    write(ids);
    answerAll();
    write(ids);
    assertThat(started).containsOnlyKeys(ids[0]);
    answerAll();
    write(ids[0]);
    assertThat(started).containsOnlyKeys(ids);
    answerAll();
  }

  @Test
  void regularsLeaveWhenTheLastIsBack() {
    makeRegulars("a", "b", "c");

    write("a", "b");
    assertThat(started).isEmpty();

    write("c");
    assertThat(started).containsOnlyKeys("a", "b", "c");
  }

  @Test
  void oneThatStaysAwayHoldsNobodyForLong() {
    makeRegulars("a", "b");

    write("a");
    scheduler.settle();

    assertThat(started).containsOnlyKeys("a");
  }

  @Test
  void entitiesThatPauseAreNeverWaitedFor() {
    for (int round = 0; round < 4; round++) {
      write("a");
      assertThat(started).containsOnlyKeys("a");
      write("b");
      answerAll();
      scheduler.advance(Duration.ofMillis(5));
    }
  }
}
