package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Backlog.LAST;
import static dev.suvanto.tests.pipeline.Backlog.LEFT;
import static dev.suvanto.tests.pipeline.Backlog.NAMES;
import static dev.suvanto.tests.pipeline.Backlog.OWNERS;
import static dev.suvanto.tests.pipeline.Backlog.RIGHT;
import static dev.suvanto.tests.pipeline.Backlog.TITLES;
import static dev.suvanto.tests.pipeline.Backlog.TITLE_OF;
import static java.time.Duration.ofMillis;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.suvanto.Entry;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.EventStream;
import dev.suvanto.streams.GroupedEvents;
import dev.suvanto.streams.LiveTable;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.RecordStream;
import dev.suvanto.streams.WindowedTable;
import dev.suvanto.streams.window.JoinWindow;
import dev.suvanto.streams.window.Windows;
import dev.suvanto.tests.pipeline.Backlog.Event;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Pipelines, each beside a plain batch computation of the same result as lines of key=value. */
enum Computation {
  COPY(false) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return pipeline.from(LEFT).repartition("wider", 4).flatMapValues(v -> List.of(v, v + "'"));
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return sent.left.stream()
          .map(e -> e.key() + "=" + e.value())
          .flatMap(e -> Stream.of(e, e + "'"));
    }
  },
  COUNT(true) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return text(groups(pipeline).count("n"));
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return counts(sent.left.stream().map(Event::group));
    }
  },
  HOPPING(false) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      var windows = Windows.hopping(ofMillis(40), ofMillis(20)).grace(GRACE);
      return starts(groups(pipeline).window(windows).count("n").emitOnClose());
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return counts(
          sent.left.stream()
              .flatMap(e -> Stream.of(0, 20).map(back -> e.group() + (e.ms() / 20 * 20 - back))));
    }
  },
  WINDOWS_OF_WINDOWS(false) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return starts(
          pipeline
              .from(LEFT)
              .recordTime()
              .groupByKey()
              .window(Windows.tumbling(ofMillis(10)).grace(GRACE))
              .count("small")
              .emitOnClose()
              .toStream()
              .groupBy((window, count) -> window.key().equals(LAST) ? LAST : "all")
              .keyCodec(Codec.utf8())
              .window(Windows.tumbling(ofMillis(50)))
              .reduce("large", Long::sum)
              .emitOnClose());
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return counts(sent.left.stream().map(e -> "all" + e.ms() / 50 * 50));
    }
  },
  SLIDING(true) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return starts(groups(pipeline).window(Windows.sliding(ofMillis(15)).grace(GRACE)).count("n"));
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return sent.left.stream()
          .flatMap(e -> Stream.of(e.ms() - 15, e.ms() + 1).map(ms -> new Event("", e.group(), ms)))
          .distinct()
          .map(start -> start.group() + start.ms() + "=" + within(sent, start))
          .filter(line -> !line.endsWith("=0"));
    }

    private long within(Backlog sent, Event start) {
      return sent.left.stream()
          .filter(e -> e.group().equals(start.group()))
          .filter(e -> e.ms() >= start.ms() && e.ms() <= start.ms() + 15)
          .count();
    }
  },
  SESSIONS(true) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return groups(pipeline)
          .window(Windows.session(ofMillis(12)).grace(GRACE.multipliedBy(2)))
          .count("n")
          .mapValues(count -> count.toString())
          .toStream()
          .selectKey((window, count) -> window.key() + window.startMs() + "-" + window.endMs());
    }

    @Override
    Stream<String> batch(Backlog sent) {
      var lines = new ArrayList<String>();
      sent.left.stream()
          .collect(groupingBy(Event::group))
          .forEach(
              (group, events) -> {
                long[] times = events.stream().mapToLong(Event::ms).sorted().toArray();
                int first = 0;
                for (int next = 1; next <= times.length; next++) {
                  if (next == times.length || times[next] - times[next - 1] > 12) {
                    lines.add(group + times[first] + "-" + times[next - 1] + "=" + (next - first));
                    first = next;
                  }
                }
              });
      return lines.stream();
    }
  },
  CALENDAR_DAYS(false) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return starts(
          pipeline
              .from(LEFT)
              .eventTime(value -> timeOf(value).toInstant())
              .groupBy(value -> value.substring(0, 1))
              .keyCodec(Codec.utf8())
              .window(Windows.days(SPRING.getZone()))
              .count("n")
              .emitOnClose());
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return counts(
          sent.left.stream()
              .map(
                  e -> e.group() + timeOf(e.value()).truncatedTo(DAYS).toInstant().toEpochMilli()));
    }

    /** A record an hour, across a change of the clocks. */
    private ZonedDateTime timeOf(String value) {
      return SPRING.plusHours(value.equals("~") ? 1_000 : Long.parseLong(value.substring(1)));
    }
  },
  EVENT_WINDOWS(false) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      var windows =
          Windows.<String>between(v -> v.startsWith("a"), v -> v.startsWith("b"), ofMillis(60));
      // Only behind a repartition does the one last record close the windows of every task.
      var events = pipeline.from(LEFT).repartition("wider", 4).recordTime().groupByKey();
      return starts(events.window(windows.grace(GRACE)).count("n").emitOnClose());
    }

    @Override
    Stream<String> batch(Backlog sent) {
      var windows = new ArrayList<String>();
      var opened = new HashMap<String, Long>();
      for (var e : sent.left.stream().sorted(Comparator.comparingLong(Event::ms)).toList()) {
        opened.values().removeIf(startMs -> e.ms() >= startMs + 60);
        if (e.group().equals("a")) {
          opened.putIfAbsent(e.key(), e.ms());
        }
        Long startMs = e.group().equals("b") ? opened.remove(e.key()) : opened.get(e.key());
        if (startMs != null) {
          windows.add(e.key() + startMs);
        }
      }
      return counts(windows.stream());
    }
  },
  COGROUP(true) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return text(
          pipeline
              .from(LEFT)
              .groupByKey()
              .<Long>cogroup(() -> 0L, (sum, value) -> sum + 1)
              .and(pipeline.from(RIGHT).groupByKey(), (sum, value) -> sum + 2)
              .aggregate("n"));
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return counts(
          Stream.of(sent.left, sent.right, sent.right).flatMap(List::stream).map(Event::key));
    }
  },
  STREAM_TABLE_JOIN(false) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return pipeline
          .from(LEFT)
          .selectKey(value -> value.substring(0, 1))
          .leftJoin(pipeline.table(TITLES), (value, title) -> value + title);
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return sent.left.stream().map(e -> e.group() + "=" + e.value() + TITLE_OF.get(e.group()));
    }
  },
  GLOBAL_JOIN(false) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return pipeline
          .from(LEFT)
          .join(
              pipeline.globalTable(TITLES), (key, value) -> value.substring(0, 1), String::concat);
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return sent.left.stream()
          .filter(e -> TITLE_OF.containsKey(e.group()))
          .map(e -> e.key() + "=" + e.value() + TITLE_OF.get(e.group()));
    }
  },
  OUTER_JOIN(false) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      // The streams of one round are sent one after the other.
      var window = JoinWindow.within(ofMillis(10)).grace(ofMillis(150));
      return pipeline
          .from(LEFT)
          .recordTime()
          .outerJoin("j", pipeline.from(RIGHT).recordTime(), window, (l, r) -> l + "+" + r);
    }

    @Override
    Stream<String> batch(Backlog sent) {
      var lines = new ArrayList<String>();
      for (var l : sent.left) {
        var partners = sent.right.stream().filter(r -> near(l, r)).map(Event::value).toList();
        (partners.isEmpty() ? List.of("null") : partners)
            .forEach(r -> lines.add(l.key() + "=" + l.value() + "+" + r));
      }
      sent.right.stream()
          .filter(r -> sent.left.stream().noneMatch(l -> near(l, r)))
          .forEach(r -> lines.add(r.key() + "=null+" + r.value()));
      return lines.stream();
    }

    private boolean near(Event one, Event other) {
      return one.key().equals(other.key()) && Math.abs(one.ms() - other.ms()) <= 10;
    }
  },
  REGROUPED_TABLE(true) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      var counts = pipeline.table(OWNERS).groupBy(owner -> owner).keyCodec(Codec.utf8()).count("n");
      return text(counts.filter((owner, count) -> count > 0));
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return counts(sent.owners.values().stream());
    }
  },
  TABLE_JOIN(true) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return pipeline
          .table(OWNERS)
          .leftJoin("j", pipeline.table(NAMES), (o, n) -> o + n)
          .toStream();
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return sent.owners.entrySet().stream().map(owned -> owned + sent.names.get(owned.getKey()));
    }
  },
  FOREIGN_KEY_JOIN(true) {
    @Override
    RecordStream<String, String> of(Pipeline pipeline) {
      return pipeline
          .table(OWNERS)
          .join("j", pipeline.table(NAMES), (k, o) -> o, (o, n) -> o + n)
          .toStream();
    }

    @Override
    Stream<String> batch(Backlog sent) {
      return sent.owners.entrySet().stream()
          .filter(owned -> sent.names.containsKey(owned.getValue()))
          .map(owned -> owned + sent.names.get(owned.getValue()));
    }
  };

  private static final Duration GRACE = ofMillis(Backlog.DISORDER_MS);
  private static final ZonedDateTime SPRING =
      ZonedDateTime.parse("2030-03-28T00:30+02:00[Europe/Helsinki]");

  /** Whether only each key's last value counts. Otherwise every record must come exactly once. */
  private final boolean updates;

  Computation(boolean updates) {
    this.updates = updates;
  }

  abstract RecordStream<String, String> of(Pipeline pipeline);

  abstract Stream<String> batch(Backlog sent);

  Pipeline pipeline() {
    return of(Pipeline.named(name().toLowerCase(Locale.ROOT))).to(output());
  }

  TopicSpec<String, String> output() {
    return Letters.text(name().toLowerCase(Locale.ROOT) + "-out", 2);
  }

  /** The output as lines, without what stems from the records that close every window. */
  List<String> result(List<Entry<String, String>> output) {
    var last = new HashMap<String, String>();
    output.forEach(entry -> last.compute(entry.key(), (key, old) -> entry.value()));
    var lines =
        updates ? last.entrySet().stream().map(Object::toString) : Letters.shown(output).stream();
    return lines.filter(line -> !line.startsWith(LAST) && !line.startsWith("~")).sorted().toList();
  }

  private static GroupedEvents<String, String> groups(Pipeline pipeline) {
    EventStream<String, String> events = pipeline.from(LEFT).recordTime();
    return events.groupBy(value -> value.substring(0, 1)).keyCodec(Codec.utf8());
  }

  private static RecordStream<String, String> text(LiveTable<String, Long> counts) {
    return counts.mapValues(count -> count.toString()).toStream();
  }

  private static RecordStream<String, String> starts(WindowedTable<String, Long> counts) {
    return counts
        .mapValues(count -> count.toString())
        .toStream()
        .selectKey((window, count) -> window.key() + window.startMs());
  }

  private static Stream<String> counts(Stream<String> keys) {
    Map<String, Long> counts = keys.collect(groupingBy(Function.identity(), counting()));
    return counts.entrySet().stream().map(Object::toString);
  }
}
