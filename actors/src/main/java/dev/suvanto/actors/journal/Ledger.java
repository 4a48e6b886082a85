package dev.suvanto.actors.journal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A machine, the number of the last change that it has seen, and its events as bytes. */
final class Ledger<C, E, R> {
  /** A round's result, and the change that must be durable before anyone hears of it. */
  record Decision<R>(R result, Optional<Entry> change) {}

  private final Rules<C, E, R> rules;
  private final Machine<C, E, R> machine;
  private long sequenceNr;

  Ledger(Rules<C, E, R> rules) {
    this.rules = rules;
    machine = rules.newMachine();
  }

  Decision<R> decide(List<C> commands) {
    var events = new ArrayList<E>();
    R result =
        machine.decide(
            commands,
            event -> {
              machine.apply(event);
              events.add(event);
            });
    return new Decision<>(
        result,
        events.isEmpty()
            ? Optional.empty()
            : Optional.of(new Entry(Entry.Kind.CHANGE, ++sequenceNr, encode(events))));
  }

  /** Applies a stored entry, unless it is one that this ledger has itself just decided. */
  void catchUp(Entry entry) throws IOException {
    if (entry.sequenceNr() <= sequenceNr) {
      return;
    }
    var bytes = entry.events();
    var in = new ByteArrayInputStream(bytes.array(), bytes.arrayOffset(), bytes.remaining());
    var data = new DataInputStream(in);
    try {
      while (in.available() > 0) {
        machine.apply(rules.read(data));
      }
    } catch (EOFException e) {
      throw new IOException("change " + entry.sequenceNr() + " ends in the middle of an event", e);
    }
    sequenceNr = entry.sequenceNr();
  }

  Entry snapshot() {
    return new Entry(Entry.Kind.SNAPSHOT, sequenceNr, encode(machine.summary()));
  }

  private ByteBuffer encode(List<E> events) {
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    try {
      for (E event : events) {
        rules.write(event, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ByteBuffer.wrap(bytes.toByteArray());
  }
}
