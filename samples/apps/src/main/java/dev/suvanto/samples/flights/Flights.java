package dev.suvanto.samples.flights;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.suvanto.KeyRange;
import dev.suvanto.KeyValue;
import dev.suvanto.Outgoing;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.codec.Codec;
import dev.suvanto.samples.Scratch;
import dev.suvanto.server.input.BadInputException;
import dev.suvanto.server.input.Row;
import dev.suvanto.server.input.TimeFormat;
import dev.suvanto.server.input.Times;
import dev.suvanto.streams.window.Windowed;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Loads two files into topics, runs {@link FlightsPerDay} over them, and prints its counts. */
@Command(
    name = "suvanto sample flights",
    description = "Prints state,day,count for each state and UTC day that has flights.")
public final class Flights implements Callable<Integer> {
  private static final Codec<Map<String, String>> CELLS = Codec.json(new TypeReference<>() {});
  private static final int MOST_LISTED = 10;

  @Parameters(
      index = "0",
      paramLabel = "FLIGHTS.csv",
      description = "Has columns date and origin, in any order of rows.")
  Path flightsFile;

  @Parameters(index = "1", paramLabel = "AIRPORTS.csv", description = "Has columns iata and state.")
  Path airportsFile;

  @Option(
      names = "--time-format",
      paramLabel = "dmy|mdy|seconds|millis",
      description = "How to read dates whose spelling does not tell.")
  @Nullable TimeFormat timeFormat;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The line of the flights' header.")
  @Nullable Integer flightsHeader;

  @Option(names = "--airports-header-line", paramLabel = "N", description = "That of the airports.")
  @Nullable Integer airportsHeader;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  private final PrintStream out;
  private final PrintStream err;

  private Flights(PrintStream out, PrintStream err) {
    this.out = out;
    this.err = err;
  }

  public static void main(String[] arguments) {
    System.exit(run(System.out, System.err, arguments));
  }

  static int run(PrintStream out, PrintStream err, String... arguments) {
    return new CommandLine(new Flights(out, err))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setErr(new PrintWriter(err, true, UTF_8))
        .execute(arguments);
  }

  @Override
  public Integer call() throws IOException {
    try (var scratch = Scratch.create();
        var engine = Suvanto.open(scratch.path().resolve("data"))) {
      var flights = new CsvFile(flightsFile, flightsHeader, "--header-line", scratch.path(), err);
      var airports =
          new CsvFile(airportsFile, airportsHeader, "--airports-header-line", scratch.path(), err);
      loadStates(airports, engine.topic(FlightsPerDay.STATES));
      Duration span = loadFlights(flights, engine.topic(FlightsPerDay.FLIGHTS));
      await(engine.run(FlightsPerDay.pipeline(span)).done());
      printCounts(engine);
      reportStateless(engine);
      return 0;
    } catch (CsvFile.Unusable e) {
      err.println(e.getMessage());
      return 1;
    }
  }

  private static void loadStates(CsvFile file, Topic<String, String> topic) {
    var known = new HashMap<String, String>();
    Consumer<Row> load =
        row -> {
          String state = stateOf(row);
          String other = state.isEmpty() ? state : known.putIfAbsent(airport(row), state);
          if (other == null) {
            await(topic.whenWritable());
            topic.send(airport(row), state);
          } else if (!other.equals(state)) {
            throw new BadInputException(
                row.line(),
                "the airport %s is in %s here, but in %s further up. Remove one."
                    .formatted(airport(row), state, other));
          }
        };
    file.read("iata", null, load, () -> await(topic.flush()));
  }

  private static String stateOf(Row row) {
    return CELLS.decode(row.value(), 0, row.value().length).entrySet().stream()
        .filter(cell -> cell.getKey().equalsIgnoreCase("state"))
        .map(cell -> cell.getValue().strip())
        .findFirst()
        .orElseThrow(() -> new BadInputException(row.line(), "there is no field 'state'."));
  }

  /**
   * Gives the time from the first flight to the last, which is the most they can be out of order.
   */
  private Duration loadFlights(CsvFile file, Topic<String, byte[]> topic) {
    var times = new Times(timeFormat);
    var seenMs = new LongSummaryStatistics();
    file.read(
        "origin",
        "date",
        row -> times.survey(requireNonNull(row.time()), row.line()),
        times::endSurvey);
    Consumer<Row> load =
        row -> {
          Instant time = times.read(requireNonNull(row.time()), row.line());
          if (time.isBefore(Instant.EPOCH)) {
            throw new BadInputException(row.line(), "the date is before 1970.");
          }
          seenMs.accept(time.toEpochMilli());
          await(topic.whenWritable());
          topic.send(Outgoing.of(airport(row), row.value()).at(time));
        };
    file.read("origin", "date", load, () -> await(topic.flush()));
    return Duration.ofMillis(seenMs.getCount() == 0 ? 0 : seenMs.getMax() - seenMs.getMin());
  }

  private static String airport(Row row) {
    return requireNonNull(row.key()).strip().toUpperCase(Locale.ROOT);
  }

  private void printCounts(Suvanto engine) throws IOException {
    var byStateAndDay = Comparator.comparing(Windowed<String>::key).thenComparing(Windowed::start);
    var counts = new TreeMap<Windowed<String>, Long>(byStateAndDay);
    await(
        engine
            .topic(FlightsPerDay.COUNTS)
            .reader()
            .stopAtEnd()
            .forEach(entry -> counts.put(entry.key(), entry.value()))
            .done());
    var lines = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    counts.forEach(
        (window, count) ->
            lines.writeRecord(
                window.key(),
                LocalDate.ofInstant(window.start(), ZoneOffset.UTC).toString(),
                count.toString()));
    lines.flush();
  }

  private void reportStateless(Suvanto engine) {
    var stateless =
        await(engine.table(FlightsPerDay.STATELESS).ready()).range(KeyRange.all()).toList();
    if (!stateless.isEmpty()) {
      err.printf(
          "Flights left out, since %s gives no state for their origin: %d, from %s%s.%n",
          airportsFile,
          stateless.stream().mapToLong(KeyValue::value).sum(),
          stateless.stream()
              .limit(MOST_LISTED)
              .map(KeyValue::key)
              .collect(Collectors.joining(", ")),
          stateless.size() > MOST_LISTED ? " and more" : "");
    }
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
