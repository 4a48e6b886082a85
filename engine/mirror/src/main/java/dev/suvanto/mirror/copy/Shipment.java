package dev.suvanto.mirror.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.RawHeader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/** The records of one transaction, gathered first so that it is open only briefly. */
final class Shipment {
  private final Target target;
  private final Map<Lane, List<Pack>> packs = new LinkedHashMap<>();
  private final Map<Lane, OffsetAndMetadata> reached = new LinkedHashMap<>();
  private long bytes;

  /** A batch, and the source offset of each of its records. */
  private static final class Pack {
    final BatchBuilder batch = new BatchBuilder(1024);
    long[] offsets = new long[16];
    int count;

    void add(ConsumerRecord<byte[], byte[]> record, List<RawHeader> headers) {
      batch.append(record.timestamp(), record.key(), record.value(), headers);
      if (count == offsets.length) {
        offsets = Arrays.copyOf(offsets, count * 2);
      }
      offsets[count++] = record.offset();
    }

    void noteIn(OffsetMap map, long base) {
      int first = 0;
      for (int i = 1; i <= count; i++) {
        if (i == count || offsets[i] != offsets[i - 1] + 1) {
          map.add(offsets[first], base + first, i - first);
          first = i;
        }
      }
    }
  }

  private record Sent(Lane lane, Pack pack, CompletionStage<Position> first) {}

  Shipment(Target target) {
    this.target = target;
  }

  long bytes() {
    return bytes;
  }

  Collection<Lane> lanes() {
    return reached.keySet();
  }

  /** Notes where reading goes on, which gaps can put past the last record. */
  void reach(Lane lane, OffsetAndMetadata next) {
    reached.put(lane, next);
  }

  void add(Lane lane, List<ConsumerRecord<byte[], byte[]>> records) {
    int limit =
        target.catalog().state().existingTopic(lane.copy.topic()).settings().maxMessageBytes();
    var filled = packs.computeIfAbsent(lane, first -> new ArrayList<>());
    var pack = filled.isEmpty() ? null : filled.get(filled.size() - 1);
    for (var record : records) {
      var headers = headers(record);
      long most = BatchBuilder.maxRecordBytes(record.key(), record.value(), headers);
      if (pack == null || pack.batch.sizeBytes() + most > limit) {
        pack = new Pack();
        filled.add(pack);
      }
      pack.add(record, headers);
      bytes += most;
      if (pack.batch.sizeBytes() > limit) {
        throw new SuvantoException(
            "The record at offset %s of %s takes %,d bytes, and topic '%s' here allows %,d. Nothing was skipped. Raise its max.message.bytes with 'suvanto topic alter'."
                .formatted(
                    record.offset(), lane.source, pack.batch.sizeBytes(), record.topic(), limit));
      }
    }
  }

  /** Adds the records to a transaction and, once their offsets are known, the lanes' progress. */
  void writeTo(Ledger.Change change) {
    var sent = new ArrayList<Sent>();
    packs.forEach(
        (lane, filled) -> {
          for (var pack : filled) {
            change.awaitRoom();
            sent.add(new Sent(lane, pack, change.transaction.append(lane.copy, pack.batch)));
          }
        });
    Lane previous = null;
    for (var each : sent) {
      long base = target.await(each.first).offset();
      var map = each.lane.progress.offsets();
      long gap = base - map.targetEnd();
      if (gap > 0 && each.lane.equals(previous)) {
        // This transaction hides what came between its batches. The next one can look.
        throw new RefusedException(
            RefusedException.Reason.UNAVAILABLE,
            "Something else was written to " + each.lane.copy + " during a transaction.");
      }
      int marker = map.size() == 0 ? 0 : 1;
      if (gap > marker && !target.isVacant(each.lane.copy, map.targetEnd(), base)) {
        throw foreign(each.lane.copy);
      }
      each.pack.noteIn(map, base);
      previous = each.lane;
    }
    reached.forEach(
        (lane, next) -> {
          lane.progress = lane.progress.at(next);
          lane.progress.offsets().thin(lane.groupOffsets);
          change.put(lane.copy, lane.progress);
        });
  }

  /** Copying on would put old records after new ones, and move groups past the other writer's. */
  static SuvantoException foreign(PartitionId partition) {
    return new SuvantoException(
        "%s here holds records that this mirror did not write, so adding to it would break its order. Nothing was added. %s"
            .formatted(partition, Lanes.startAfresh(partition.topic())));
  }

  private static List<RawHeader> headers(ConsumerRecord<?, ?> record) {
    var headers = record.headers().toArray();
    return headers.length == 0
        ? List.of()
        : Arrays.stream(headers)
            .map(header -> new RawHeader(header.key().getBytes(UTF_8), header.value()))
            .toList();
  }
}
