package dev.suvanto.actors.cold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FewAtOnceTest {
  private final Queue<Runnable> threads = new ArrayDeque<>();
  private final FewAtOnce readers = new FewAtOnce(threads::add, 2);

  @Test
  void readsThatHangTakeNoMoreThanTheirShareOfThreads() {
    var ran = new ArrayList<Integer>();
    IntStream.range(0, 100).forEach(number -> readers.execute(() -> ran.add(number)));

    while (!threads.isEmpty()) {
      assertThat(threads).hasSizeLessThanOrEqualTo(2);
      threads.remove().run();
    }

    assertThat(ran).hasSize(100).isSorted();
  }

  @Test
  void aReadThatThrowsGivesItsThreadBack() {
    readers.execute(
        () -> {
          throw new IllegalStateException("broken");
        });
    readers.execute(() -> {});
    readers.execute(() -> {});

    assertThatThrownBy(threads.remove()::run).isInstanceOf(IllegalStateException.class);

    assertThat(threads).hasSize(2);
  }
}
