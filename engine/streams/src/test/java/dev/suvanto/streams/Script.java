package dev.suvanto.streams;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Random input. Each value is a letter, which serves as a group or a foreign key, and a serial
 * number.
 *
 * @param disorderMs how far behind the latest time a record may be
 * @param nulls whether some keys and values are null
 */
record Script(List<String> topics, int disorderMs, boolean nulls) {
  private static final int EVENTS = 250;
  private static final String LETTERS = "pqrs";

  static Script of(String... topics) {
    return new Script(List.of(topics), 0, true);
  }

  Script disorder(int millis) {
    return new Script(topics, millis, nulls);
  }

  Script withoutNulls() {
    return new Script(topics, disorderMs, false);
  }

  List<Event> events(long seed) {
    var random = new Random(seed);
    var events = new ArrayList<Event>();
    long nowMs = 0;
    for (int i = 0; i < EVENTS; i++) {
      nowMs += random.nextInt(25) == 0 ? random.nextInt(60) : random.nextInt(4);
      long behindMs = random.nextInt(3) == 0 ? random.nextInt(disorderMs + 1) : 0;
      boolean keyless = nulls && random.nextInt(30) == 0;
      boolean tombstone = nulls && random.nextInt(7) == 0;
      // Kafka's clock ignores records that a step leaves out, so those never move time on here.
      long timeMs = Math.max(0, nowMs - behindMs);
      if (keyless || tombstone) {
        timeMs = Math.min(timeMs, latest(events));
      }
      events.add(
          new Event(
              topics.get(random.nextInt(topics.size())),
              keyless ? null : letter(random),
              tombstone ? null : letter(random) + i,
              timeMs));
    }
    return events;
  }

  private static long latest(List<Event> events) {
    return events.stream().mapToLong(Event::timeMs).max().orElse(0);
  }

  private static String letter(Random random) {
    return String.valueOf(LETTERS.charAt(random.nextInt(LETTERS.length())));
  }
}
