package dev.suvanto.persistence.log;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.UUID;

/**
 * All that a copy of a log needs besides its batches.
 *
 * <pre>
 * snapshot id 16, start offset 8, tail offset 8, end offset 8, length 4, {@link LogImage}
 * </pre>
 *
 * @param snapshotId the same for as long as the snapshot's segments are
 * @param tailOffset the batches before this are the snapshot's
 */
public record LogOutline(
    UUID snapshotId, long startOffset, long tailOffset, long endOffset, LogImage image) {

  public static LogOutline read(DataInput in) throws IOException {
    var snapshotId = new UUID(in.readLong(), in.readLong());
    long startOffset = in.readLong();
    long tailOffset = in.readLong();
    long endOffset = in.readLong();
    var image = new byte[in.readInt()];
    in.readFully(image);
    return new LogOutline(snapshotId, startOffset, tailOffset, endOffset, new LogImage(image));
  }

  public void writeTo(DataOutput out) throws IOException {
    out.writeLong(snapshotId.getMostSignificantBits());
    out.writeLong(snapshotId.getLeastSignificantBits());
    out.writeLong(startOffset);
    out.writeLong(tailOffset);
    out.writeLong(endOffset);
    out.writeInt(image.bytes().length);
    out.write(image.bytes());
  }
}
