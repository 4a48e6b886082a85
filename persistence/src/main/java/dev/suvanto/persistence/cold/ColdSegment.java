package dev.suvanto.persistence.cold;

import dev.suvanto.persistence.storage.PlainFile;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;

/** An open segment in cold storage. It cannot be changed, and a failed read is an outage. */
record ColdSegment(TieredStorage storage, PlainFile file, String location) implements SegmentFile {
  @Override
  public long sizeBytes() throws IOException {
    try {
      return file.sizeBytes();
    } catch (IOException e) {
      throw storage.unavailable(e);
    }
  }

  @Override
  public byte[] read(long position, int length) throws IOException {
    try {
      return file.read(position, length);
    } catch (IOException e) {
      throw storage.unavailable(e);
    }
  }

  @Override
  public void write(long position, byte[] bytes) throws IOException {
    throw unchangeable();
  }

  @Override
  public void truncate(long sizeBytes) throws IOException {
    throw unchangeable();
  }

  /** Its move made it durable. */
  @Override
  public void force() {}

  @Override
  public void forceName() {}

  @Override
  public void close() throws IOException {
    file.close();
  }

  private IOException unchangeable() {
    return new IOException(location + " lies in cold storage, where nothing is changed");
  }
}
