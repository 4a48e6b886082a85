package dev.suvanto.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class StoredReplicaTest {
  private final StoredReplica whole = replica(0, 0, "a=1", "b=1", "a=2", "b=", "c=1");

  @Test
  void compactionAndRetentionAreNoDifference() {
    var compacted = replica(0, 4, "", "", "a=2", "", "c=1");
    var trimmed = replica(3, 3, "", "", "", "b=", "c=1");

    assertThat(StoredReplica.difference(List.of(whole, compacted, trimmed))).isEmpty();
  }

  @Test
  void anotherRecordALostValueAHoleInTheTailAndARevivedKeyAre() {
    assertDiffers(whole, replica(0, 0, "a=1", "b=9", "a=2", "b=", "c=1"), 1);
    assertDiffers(whole, replica(0, 4, "", "", "", "", "c=1"), 2);
    assertDiffers(whole, replica(0, 0, "", "b=1", "a=2", "b=", "c=1"), 0);
    assertDiffers(
        replica(0, 4, "", "", "a=2", "", "c=1"), replica(0, 4, "", "b=1", "a=2", "", "c=1"), 1);
  }

  private static void assertDiffers(StoredReplica one, StoredReplica other, int offset) {
    assertThat(StoredReplica.difference(List.of(one, other)).orElseThrow())
        .contains("differ at offset " + offset);
  }

  private static StoredReplica replica(long start, long cleaned, String... records) {
    var rows = new TreeMap<Long, StoredReplica.Row>();
    for (int offset = 0; offset < records.length; offset++) {
      var text = records[offset];
      if (!text.isEmpty()) {
        var value = Optional.of(text.substring(2)).filter(rest -> !rest.isEmpty());
        rows.put(
            (long) offset,
            new StoredReplica.Row(0, 0, Optional.of(text.substring(0, 1)), value, true));
      }
    }
    return new StoredReplica("replica", start, cleaned, records.length, rows);
  }
}
