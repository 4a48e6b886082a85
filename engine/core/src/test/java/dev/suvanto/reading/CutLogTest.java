package dev.suvanto.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Durability;
import dev.suvanto.engine.Engine;
import org.junit.jupiter.api.Test;

class CutLogTest {
  private final Shop shop = new Shop(1, "", Shop.orders(1).durability(Durability.MEMORY));

  @Test
  void aGroupIsDescribedAtTheCutThoughTheLogHasGrownBackToItsPosition() {
    shop.send(0, 0, 2);
    shop.pass();
    shop.send(0, 2, 5);
    shop.readToEnd(shop.group());
    shop.await(((Engine) shop.sim.engine()).crash());
    shop.sim.storage().powerCutLosingAll();
    shop.sim.crash();
    shop.send(0, 5, 8);

    assertThat(shop.committed(0)).isEqualTo(2);
    assertThat(shop.describe().lag()).isEqualTo(3);
    assertThat(shop.readToEnd(shop.group())).containsExactly(5, 6, 7);
  }
}
