package dev.suvanto.persistence.backup;

import dev.suvanto.persistence.log.LogOutline;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * What one backup consists of. It needs no other inventory, and storing it is the one step that
 * makes the backup exist.
 *
 * <pre>
 * inventory  version 4, number 4, cluster id 16, time 8, length 4, catalog, count 4, logs,
 *            CRC-32C of all that 4
 * log        folder, name (each length 2, UTF-8), {@link LogOutline}, pieces of the snapshot,
 *            pieces of the tail
 * pieces     count 4, each: backup 4, serial 4, from offset 8, to offset 8, size 8, digest 4,
 *            last mark 4
 * </pre>
 *
 * @param takenMs the moment that it shows, by the engine's clock
 * @param catalog the catalog's state, in its own format
 * @param logs of the partitions that have been written to
 */
public record Inventory(
    int number, UUID clusterId, long takenMs, ByteBuffer catalog, List<LogCopy> logs) {
  private static final int VERSION = 1;

  public Inventory {
    logs = List.copyOf(logs);
  }

  public Stream<Piece> pieces() {
    return logs.stream().flatMap(LogCopy::pieces);
  }

  /** Empty if the bytes are damaged. */
  static Optional<Inventory> decode(byte[] bytes) throws IOException {
    int end = bytes.length - Integer.BYTES;
    var in = new DataInputStream(new ByteArrayInputStream(bytes));
    if (end < Integer.BYTES
        || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)
        || in.readInt() != VERSION) {
      return Optional.empty();
    }
    int number = in.readInt();
    var clusterId = new UUID(in.readLong(), in.readLong());
    long takenMs = in.readLong();
    var catalog = ByteBuffer.wrap(in.readNBytes(in.readInt()));
    var logs = new ArrayList<LogCopy>();
    for (int left = in.readInt(); left > 0; left--) {
      logs.add(
          new LogCopy(
              in.readUTF(), in.readUTF(), LogOutline.read(in), readPieces(in), readPieces(in)));
    }
    return Optional.of(new Inventory(number, clusterId, takenMs, catalog, logs));
  }

  byte[] encode() throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    out.writeInt(VERSION);
    out.writeInt(number);
    out.writeLong(clusterId.getMostSignificantBits());
    out.writeLong(clusterId.getLeastSignificantBits());
    out.writeLong(takenMs);
    out.writeInt(catalog.remaining());
    out.write(catalogBytes());
    out.writeInt(logs.size());
    for (var log : logs) {
      out.writeUTF(log.folder());
      out.writeUTF(log.name());
      log.outline().writeTo(out);
      write(log.snapshot(), out);
      write(log.tail(), out);
    }
    out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    return bytes.toByteArray();
  }

  public byte[] catalogBytes() {
    var bytes = new byte[catalog.remaining()];
    catalog.duplicate().get(bytes);
    return bytes;
  }

  private static void write(List<Piece> pieces, DataOutput out) throws IOException {
    out.writeInt(pieces.size());
    for (var piece : pieces) {
      piece.writeTo(out);
    }
  }

  private static List<Piece> readPieces(DataInput in) throws IOException {
    var pieces = new ArrayList<Piece>();
    for (int left = in.readInt(); left > 0; left--) {
      pieces.add(Piece.read(in));
    }
    return pieces;
  }

  private static int checksum(byte[] bytes, int length) {
    var crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
