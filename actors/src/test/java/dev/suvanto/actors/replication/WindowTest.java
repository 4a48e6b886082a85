package dev.suvanto.actors.replication;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowTest {
  private final Window window = new Window(Window.CHUNK_BYTES);
  private final List<String> granted = new ArrayList<>();

  @Test
  void roomGoesToThoseWhoWaitedInTheirOrder() {
    var busy = claim("busy");
    var first = claim("first");
    var cancelled = claim("cancelled");
    var second = claim("second");
    assertThat(busy.isGranted()).isTrue();
    cancelled.release();
    busy.release();
    var again = claim("busy again");
    assertThat(granted).containsExactly("first");

    first.resize(3L * Window.CHUNK_BYTES);
    assertThat(second.isGranted()).isFalse();
    first.release();
    assertThat(again.isGranted()).isFalse();
    second.resize(100);
    assertThat(granted).containsExactly("first", "second", "busy again");
  }

  private Window.Claim claim(String name) {
    return window.claim(() -> granted.add(name));
  }
}
