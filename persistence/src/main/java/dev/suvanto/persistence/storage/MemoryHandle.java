package dev.suvanto.persistence.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;

/** An open {@link MemoryFile}, which dies with the simulated process. */
final class MemoryHandle implements SegmentWriter {
  private final MemoryStorage storage;
  private final MemoryFolder folder;
  private final String name;
  private final MemoryFile file;
  private final long reserveBytes;
  private final int life;
  private boolean closed;

  MemoryHandle(
      MemoryStorage storage, MemoryFolder folder, String name, MemoryFile file, long reserveBytes) {
    this.storage = storage;
    this.folder = folder;
    this.name = name;
    this.file = file;
    this.reserveBytes = reserveBytes;
    life = storage.opened();
  }

  @Override
  public long sizeBytes() throws IOException {
    synchronized (storage) {
      requireOpen();
      return file.sizeBytes();
    }
  }

  @Override
  public byte[] read(long position, int length) throws IOException {
    synchronized (storage) {
      requireOpen();
      return file.read(position, length);
    }
  }

  @Override
  public void write(long position, byte[] bytes) throws IOException {
    synchronized (storage) {
      folder.requireRoom(name, position + bytes.length - sizeBytes(), reserveBytes);
      storage.step();
      file.write(position, bytes, 0, bytes.length);
    }
  }

  @Override
  public void append(byte[] prefix, byte[] data, int start, int length) throws IOException {
    int excerptBytes = prefix.length + length;
    var frame = ByteBuffer.allocate(SegmentFile.framedBytes(excerptBytes));
    frame.order(ByteOrder.LITTLE_ENDIAN).putInt(excerptBytes).put(prefix).put(data, start, length);
    write(sizeBytes(), frame.array());
  }

  @Override
  public void endAppends() {}

  @Override
  public void truncate(long sizeBytes) throws IOException {
    synchronized (storage) {
      requireOpen();
      storage.step();
      file.truncate(sizeBytes);
    }
  }

  @Override
  public void force() throws IOException {
    synchronized (storage) {
      requireOpen();
      folder.force(name, file);
    }
  }

  @Override
  public void forceName() throws IOException {
    synchronized (storage) {
      requireOpen();
      folder.forceNames();
    }
  }

  @Override
  public void close() {
    synchronized (storage) {
      if (!closed && storage.isLiving(life)) {
        storage.closed();
      }
      closed = true;
    }
  }

  private void requireOpen() throws ClosedChannelException {
    if (closed || !storage.isLiving(life)) {
      throw new ClosedChannelException();
    }
  }
}
