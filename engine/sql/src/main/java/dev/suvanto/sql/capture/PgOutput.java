package dev.suvanto.sql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.SuvantoException;
import dev.suvanto.sql.connection.Sql;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;

/**
 * Decodes version 1 of the {@code pgoutput} protocol. In that version the server keeps a large
 * transaction on its own disk until the commit, so nothing that arrives is ever taken back.
 */
final class PgOutput {
  private static final Instant POSTGRES_EPOCH = Instant.parse("2000-01-01T00:00:00Z");

  private PgOutput() {}

  static Message decode(ByteBuffer in) {
    byte tag = in.get();
    return switch (tag) {
      case 'B' ->
          new Message.Begin(in.getLong(), POSTGRES_EPOCH.plus(in.getLong(), ChronoUnit.MICROS));
      case 'C' -> new Message.Commit(skip(in, 1 + Long.BYTES).getLong());
      case 'R' -> relation(in);
      case 'I', 'U', 'D' -> change(in);
      case 'T' -> truncate(in);
      case 'Y', 'O' -> new Message.Remark();
      default -> throw unknown("message", tag);
    };
  }

  private static Message relation(ByteBuffer in) {
    long table = oid(in);
    var name = Sql.quote(name(in)) + "." + Sql.quote(name(in));
    skip(in, 1); // The kind of replica identity.
    var columns = new ArrayList<Message.Column>();
    for (int left = in.getShort(); left > 0; left--) {
      boolean identifies = (in.get() & 1) != 0;
      columns.add(new Message.Column(name(in), oid(in), identifies));
      skip(in, Integer.BYTES); // The type's modifier.
    }
    return new Message.Relation(table, name, columns);
  }

  private static Message change(ByteBuffer in) {
    long table = oid(in);
    Tuple before = null;
    Tuple after = null;
    while (in.hasRemaining()) {
      byte part = in.get();
      switch (part) {
        case 'K' -> before = tuple(in, true);
        case 'O' -> before = tuple(in, false);
        case 'N' -> after = tuple(in, false);
        default -> throw unknown("part of a change", part);
      }
    }
    return new Message.RowChange(table, before, after);
  }

  private static Message truncate(ByteBuffer in) {
    skip(in, Integer.BYTES + 1); // The number of tables, and the options.
    var tables = new ArrayList<Long>();
    while (in.hasRemaining()) {
      tables.add(oid(in));
    }
    return new Message.Truncate(tables);
  }

  private static long oid(ByteBuffer in) {
    return Integer.toUnsignedLong(in.getInt());
  }

  /** An old key gives its other columns as NULL, which says nothing of what they held. */
  private static Tuple tuple(ByteBuffer in, boolean keyOnly) {
    int columns = in.getShort();
    var tuple = new Tuple(columns);
    for (int column = 0; column < columns; column++) {
      byte kind = in.get();
      if (kind == 't') {
        tuple.set(column, text(in, in.getInt()));
      } else if (kind == 'u' || (kind == 'n' && keyOnly)) {
        tuple.leaveOut(column);
      } else if (kind != 'n') {
        throw unknown("kind of cell", kind);
      }
    }
    return tuple;
  }

  private static String name(ByteBuffer in) {
    int length = 0;
    while (in.get(in.position() + length) != 0) {
      length++;
    }
    var name = text(in, length);
    skip(in, 1);
    return name;
  }

  private static String text(ByteBuffer in, int length) {
    var bytes = new byte[length];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private static ByteBuffer skip(ByteBuffer in, int bytes) {
    return in.position(in.position() + bytes);
  }

  private static SuvantoException unknown(String what, byte tag) {
    return new SuvantoException(
        "The database sent an unknown %s, 0x%02x. Capture needs PostgreSQL's pgoutput, version 1."
            .formatted(what, tag));
  }
}
