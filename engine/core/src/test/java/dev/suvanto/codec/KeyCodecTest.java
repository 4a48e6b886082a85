package dev.suvanto.codec;

import static dev.suvanto.codec.Trips.assertRefused;
import static dev.suvanto.codec.Trips.decode;
import static dev.suvanto.codec.Trips.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Set;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class KeyCodecTest {
  enum Side {
    SELL,
    BUY
  }

  record Account(String tenant, int number) {}

  record Key(Account account, Side side, boolean open, LocalDate day, Instant at, UUID id) {}

  @Provide
  Arbitrary<Account> accounts() {
    return Combinators.combine(
            Arbitraries.strings().withChars('\0', '\1', 'a', 'ÿ').ofMaxLength(3),
            Arbitraries.integers())
        .as(Account::new);
  }

  @Property(seed = "3", tries = 500)
  void bytesSortAsTheComponentsDo(@ForAll("accounts") Account a, @ForAll("accounts") Account b) {
    Codec<Account> codec = Codec.key(Account.class);
    int expected =
        Comparator.comparing(Account::tenant).thenComparingInt(Account::number).compare(a, b);
    assertThat(Integer.signum(Arrays.compareUnsigned(codec.encode(a), codec.encode(b))))
        .isEqualTo(Integer.signum(expected));
    assertThat(roundTrip(codec, a)).isEqualTo(a);
  }

  @Test
  void theFormatIsFixed() throws IOException {
    var key =
        new Key(
            new Account("a\0ä", -2),
            Side.BUY,
            true,
            LocalDate.of(1969, 12, 31),
            Instant.ofEpochSecond(5, 6),
            new UUID(7, -8));
    byte[] golden = Golden.bytes("key-v1.hex");
    assertThat(Codec.key(Key.class).encode(key)).isEqualTo(golden);
    assertThat(decode(Codec.key(Key.class), golden)).isEqualTo(key);
    for (int length = 0; length <= golden.length + 1; length++) {
      byte[] cut = Arrays.copyOf(golden, length);
      if (length != golden.length) {
        assertRefused(() -> decode(Codec.key(Key.class), cut), "The key");
      }
    }
  }

  @Test
  void renamingTheRecordOrWideningANumberKeepsTheKey() {
    record Wide(String tenant, long number) {}
    assertThat(Codec.key(Wide.class).encode(new Wide("a", 7)))
        .isEqualTo(Codec.key(Account.class).encode(new Account("a", 7)));
    byte[] large = Codec.key(Wide.class).encode(new Wide("a", 1L << 40));
    assertRefused(() -> decode(Codec.key(Account.class), large), "Account.number");
  }

  @Test
  void reorderedComponentsFailRatherThanSwap() {
    record Route(String from, String to) {}
    record Swapped(String to, String from) {}
    byte[] stored = Codec.key(Route.class).encode(new Route("HEL", "OUL"));
    assertRefused(() -> decode(Codec.key(Swapped.class), stored), "Swapped(to text, from text)");
  }

  @Test
  void whatIsNotCanonicalIsRefused() {
    record Tags(Set<String> tags) {}
    record Chain(Chain next) {}
    record Loose(String name) {
      @Override
      public boolean equals(Object other) {
        return other instanceof Loose that && name.equalsIgnoreCase(that.name);
      }

      @Override
      public int hashCode() {
        return name.length();
      }
    }
    assertRefused(() -> Codec.key(Tags.class), "Tags.tags");
    assertRefused(() -> Codec.key(Chain.class), "Chain.next");
    assertRefused(() -> Codec.key(Loose.class), "Loose", "equals");
    assertRefused(
        () -> Codec.key(Account.class).encode(new Account(null, 1)), "Account.tenant", "null");
    assertThat(Codec.key(Account.class).canonical()).isTrue();
    assertThat(Codec.kryo(Account.class).canonical()).isFalse();
    assertThat(Codec.json(Account.class).canonical()).isFalse();
  }
}
