package dev.suvanto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.codec.Codec;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Closing completes the endless streams that run. One that starts later must not look empty. */
class ClosedEngineTest {
  private static final TopicSpec<String, String> NOTES =
      TopicSpec.of("notes", Codec.utf8(), Codec.utf8()).compacted();

  private final ActorSystem system = ActorSystem.create();

  @AfterEach
  void stopSystem() {
    system.terminate();
    join(system.getWhenTerminated());
  }

  @Test
  void streamsThatRunCompleteAndThoseThatStartLaterFail(@TempDir Path directory) {
    var engine = Suvanto.open(directory);
    var notes = engine.topic(NOTES);
    var table = join(engine.table(NOTES).ready());
    List<Source<?, ?>> sources =
        List.of(
            notes.reader().source(),
            notes.group("readers").source(),
            table.changes(),
            table.changesWithContent());
    var running = sources.stream().map(this::count).toList();

    engine.close();

    running.forEach(stream -> assertThat(join(stream)).isZero());
    sources.forEach(source -> assertRefused(count(source)));
    assertRefused(count(engine.topic(NOTES).reader().source()));
    assertRefused(count(engine.table(NOTES).changes()));
    assertRefused(table.subscribe(change -> {}).done());
    assertRefused(notes.reader().forEach(entry -> {}).done());
  }

  private <T> CompletionStage<Integer> count(Source<T, ?> source) {
    return source.runWith(Sink.fold(0, (count, element) -> count + 1), system);
  }

  private static void assertRefused(CompletionStage<?> stage) {
    assertThatThrownBy(() -> join(stage))
        .cause()
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused -> assertThat(refused.reason()).isEqualTo(RefusedException.Reason.CLOSED));
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
