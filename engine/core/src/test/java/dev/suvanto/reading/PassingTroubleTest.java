package dev.suvanto.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Durability;
import java.time.Duration;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

/** A reader that is behind sits out a failing disk, just as one that has caught up does. */
class PassingTroubleTest {
  private final Shop shop = new Shop(1, "", Shop.orders(1).durability(Durability.MEMORY));

  @Test
  void aMemberThatFetchesWhileItsPartitionCannotReopenGoesOnAfterwards() {
    var seen = new ArrayList<Integer>();
    var member = shop.group().forEach(entry -> seen.add(entry.value()));
    shop.await(member.ready());
    member.pause();
    shop.send(0, 0, 3);
    breakDisk();

    member.resume();
    shop.pass();
    assertThat(seen).isEmpty();
    mendDisk();

    assertThat(seen).containsExactly(0, 1, 2);
  }

  @Test
  void aReaderThatIsToStopAtTheEndIsToldInstead() {
    shop.send(0, 0, 3);
    breakDisk();

    assertThatThrownBy(() -> shop.readToEnd(shop.reader()))
        .hasMessageContaining("cannot use its files");
  }

  private void breakDisk() {
    shop.sim.storage().failForces(Integer.MAX_VALUE);
    shop.pass();
    shop.pass();
  }

  private void mendDisk() {
    shop.sim.storage().failForces(0);
    shop.sim.advance(Duration.ofMinutes(1));
  }
}
