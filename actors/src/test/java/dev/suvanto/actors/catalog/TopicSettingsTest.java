package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.batch.Compression;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicSettingsTest {
  @Test
  void byDefaultEverythingIsKeptOnDisk() {
    var settings = TopicSettings.of(Map.of());

    assertThat(settings.diskDurability()).isTrue();
    assertThat(settings.compact()).isFalse();
    assertThat(settings.retentionMs()).isEqualTo(-1);
    assertThat(settings.retentionBytes()).isEqualTo(-1);
    assertThat(settings.compression()).isEqualTo(Compression.NONE);
    assertThat(settings.maxMessageBytes()).isGreaterThan(1 << 20);
    assertThat(settings.overrides()).isEmpty();
    assertThat(TopicSettings.of(settings.effective()).effective()).isEqualTo(settings.effective());
  }

  @Test
  void theManualGivesEverySettingItsTrueDefault() throws IOException {
    var manual = Files.readString(Path.of("../docs/topics.md"));

    TopicSettings.of(Map.of())
        .effective()
        .forEach((key, value) -> assertThat(manual).contains("| `" + key + "` | `" + value + "`"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cleanup.policy            | Delete , COMPACT | compact,delete
          cleanup.policy            | compact,compact  | compact
          retention.ms              | +0060000         | 60000
          min.cleanable.dirty.ratio | .250             | 0.25
          min.cleanable.dirty.ratio | 1.0              | 1
          min.cleanable.dirty.ratio | 0.00             | 0
          compression.type          | uncompressed     | none
          compression.type          | LZ4              | lz4
          durability                | Memory           | memory
          replicas                  | AUTO             | auto
          """)
  void eachValueHasOneSpelling(String key, String given, String normal) {
    assertThat(TopicSettings.of(Map.of(key, given)).effective()).containsEntry(key, normal);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          retension.ms              | 1                    | Did you mean 'retention.ms'?
          CLEANUP_POLICY            | compact              | Did you mean 'cleanup.policy'?
          colour                    | red                  | The settings are cleanup.policy,
          retention.ms              | 7d                   | -1 for no limit, or milliseconds
          retention.ms              | -2                   | cannot be '-2'
          segment.ms                | 99999999999999999999 | from 1 to 9223372036854775807
          max.message.bytes         | 8000001              | from 128 to 8000000
          min.cleanable.dirty.ratio | NaN                  | from 0 to 1
          min.cleanable.dirty.ratio | 1e999999999          | from 0 to 1
          cleanup.policy            | ""                   | delete, compact, or compact,delete
          compression.type          | zip                  | none, gzip, snappy, lz4, zstd
          replicas                  | 0                    | auto, or a count
          """)
  void aBadSettingIsRefusedWithARemedy(String key, String value, String remedy) {
    assertThatThrownBy(() -> TopicSettings.of(Map.of(key, value)))
        .isInstanceOfSatisfying(
            Fault.class, fault -> assertThat(fault.kind()).isEqualTo(Fault.Kind.INVALID))
        .hasMessageContainingAll(key, remedy);
  }

  @Test
  void contradictionsNameBothSettings() {
    assertThatThrownBy(
            () ->
                TopicSettings.of(
                    Map.of("min.compaction.lag.ms", "9", "max.compaction.lag.ms", "8")))
        .hasMessageContainingAll("min.compaction.lag.ms (9)", "max.compaction.lag.ms (8)");
    assertThatThrownBy(
            () -> TopicSettings.of(Map.of("cleanup.policy", "compact", "retention.bytes", "8")))
        .hasMessageContainingAll("retention.bytes", "cleanup.policy=compact,delete");
  }

  @Test
  void hugeInputIsNotEchoed() {
    var huge = "9".repeat(1_000_000);

    for (var settings : List.of(Map.of(huge, "1"), Map.of("flush.ms", huge))) {
      assertThatThrownBy(() -> TopicSettings.of(settings)).message().hasSizeLessThan(1_000);
    }
  }
}
