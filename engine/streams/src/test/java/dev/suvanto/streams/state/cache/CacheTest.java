package dev.suvanto.streams.state.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.cache.Rig.Where;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CacheTest {
  @Test
  void aHotKeyIsEncodedAndLoggedOncePerCommit() throws IOException {
    var encodings = new AtomicInteger();
    Codec<Long> counting =
        Codec.int64()
            .map(
                stored -> stored,
                value -> {
                  encodings.incrementAndGet();
                  return value;
                });
    try (var rig = new Rig<>(StoreSpec.keyValue("s", Codec.utf8(), counting), Where.HEAP)) {
      for (long n = 0; n < 1_000; n++) {
        rig.store().put("hot", n, n);
      }
      rig.store().drainUpdates((slot, previous) -> assertThat(previous).isNull());
      rig.commit();
      rig.commit();

      assertThat(encodings).hasValue(1);
      assertThat(rig.loggedRecords()).isEqualTo(1);
    }
  }

  @Test
  void keysAreTheSameIfTheirBytesAre() throws IOException {
    Codec<String> folded = Codec.utf8().map(text -> text, text -> text.toLowerCase(Locale.ROOT));
    try (var words = new Rig<>(StoreSpec.keyValue("s", folded, Codec.int64()), Where.HEAP);
        var bytes = new Rig<>(StoreSpec.keyValue("s", Codec.bytes(), Codec.int64()), Where.HEAP)) {
      words.store().slot("Ada").add(1, 0);
      assertThat(words.store().slot("ADA").add(1, 0)).isEqualTo(2);

      byte[] reused = {1};
      bytes.store().slot(reused).add(1, 0);
      reused[0] = 2;
      assertThat(bytes.store().get(reused)).isNull();
      assertThat(bytes.store().get(new byte[] {1})).isEqualTo(1);
    }
  }

  @Test
  void aKeyOrValueThatCannotBeEncodedIsRefused() throws IOException {
    try (var rig = new Rig<>(StoreSpec.keyValue("s", Codec.utf8(), Codec.utf8()), Where.HEAP)) {
      rig.store().put("?", "fine", 0);
      assertThatThrownBy(() -> rig.store().put("\ud800", "x", 0)).hasMessageContaining("surrogate");

      rig.store().put("ada", "\ud800", 0);
      assertThatThrownBy(rig::flush).hasMessageContainingAll("Store 's'", "key 'ada'");
    }
  }

  @Test
  void aWindowThatExpiresBeforeACommitIsDrainedButNeverLogged() throws IOException {
    try (var rig = new Rig<>(StoreSpec.windows("s", Codec.utf8(), Codec.int64()), Where.HEAP)) {
      rig.store().slot("a", 0, 10).add(2, 5);
      rig.store().expireBefore(11);
      rig.cache.tidy();
      var drained = new ArrayList<Long>();
      rig.store().drainChanges(slot -> drained.add(slot.value()));
      rig.commit();

      assertThat(drained).containsExactly(2L);
      assertThat(rig.loggedRecords()).isZero();
      assertThat(rig.cache.pinnedBytes()).isZero();
    }
  }

  @Test
  void aMassExpiryIsSpreadOverCommitsAndFreesAll() throws IOException {
    var spec = StoreSpec.keyValue("s", Codec.int32(), Codec.int64()).expireAfter(Duration.ZERO);
    try (var rig = new Rig<>(spec, Where.HEAP)) {
      for (int key = 0; key < 20_000; key++) {
        rig.store().put(key, 1L, key % 7);
      }
      rig.commit();
      rig.store().expireBefore(7);
      assertThat(rig.store().get(19_999)).isNull();

      rig.commit();
      assertThat(rig.cache.hasChanges()).isTrue();
      rig.commit();
      assertThat(rig.cache.hasChanges()).isFalse();
      assertThat(rig.cache.heldBytes()).isZero();
      rig.assertHolds(0);
    }
  }

  @Test
  void aSignatureChangesOnlyWithWhatIsStored() {
    record Id(long value) {}
    var plain = StoreSpec.windows("s", Codec.int64(), Codec.kryo(Id.class));
    var mapped =
        StoreSpec.windows("s", Codec.int64().map(Id::new, Id::value), Codec.kryo(String.class));

    assertThat(mapped.expireAfter(Duration.ZERO).signature()).isEqualTo(plain.signature());
    assertThat(plain.meaning("hourly").signature())
        .isEqualTo("window store of int64 to kryo (hourly)");
    assertThatThrownBy(() -> StoreSpec.keyValue("s", Codec.json(Id.class), Codec.utf8()))
        .hasMessageContaining("cannot use json");
  }
}
