package dev.suvanto.samples.windows;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;

import dev.suvanto.Entry;
import dev.suvanto.KeyRange;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.samples.Scratch;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/**
 * Counts each visitor's page views, and groups them into visits that a pause of 30 minutes ends.
 */
public final class Visits {
  record PageView(String visitor, String page, Instant at) {}

  record Visit(List<String> pages) {
    static Visit empty() {
      return new Visit(new ArrayList<>());
    }

    Visit add(PageView view) {
      pages.add(view.page());
      return this;
    }

    Visit merge(Visit later) {
      pages.addAll(later.pages);
      return this;
    }
  }

  static final TopicSpec<String, PageView> VIEWS =
      TopicSpec.of("page-views", Codec.utf8(), Codec.kryo(PageView.class)).partitions(4);
  static final TopicSpec<String, Long> TOTALS =
      TopicSpec.of("views-per-visitor", Codec.utf8(), Codec.int64()).compacted();
  static final TopicSpec<Windowed<String>, Visit> VISITS =
      TopicSpec.of("visits", Windowed.codec(Codec.utf8()), Codec.kryo(Visit.class));

  private Visits() {}

  static Pipeline pipeline() {
    var pipeline = Pipeline.named("visits");
    var byVisitor = pipeline.from(VIEWS).eventTime(PageView::at).groupBy(PageView::visitor);

    byVisitor.count("views").to(TOTALS);

    byVisitor
        .window(Windows.session(ofMinutes(30)).grace(ofMinutes(5)))
        .aggregate("visits", Visit::empty, Visit::add, Visit::merge)
        .emitOnClose()
        .to(VISITS);
    return pipeline;
  }

  public static void main(String[] arguments) throws IOException {
    try (var scratch = Scratch.create();
        var engine = Suvanto.open(scratch.path())) {
      run(engine, System.out);
    }
  }

  static void run(Suvanto engine, PrintStream out) {
    var views = engine.topic(VIEWS);
    for (var view :
        List.of(
            view("ada", "/", "09:00"),
            view("ben", "/shoes", "09:02"),
            view("ada", "/coats", "09:10"),
            view("ada", "/cart", "09:35"),
            view("ben", "/shoes", "11:00"),
            view("ben", "/pay", "11:05"))) {
      views.send("web-1", view); // Keyed by the server, so the pipeline has to move them.
    }
    views.flush().toCompletableFuture().join();

    engine.run(pipeline().options(JobOptions::untilEnd)).done().toCompletableFuture().join();

    engine
        .table(TOTALS)
        .ready()
        .toCompletableFuture()
        .join()
        .range(KeyRange.all())
        .forEach(total -> out.printf("%s viewed %d pages%n", total.key(), total.value()));
    var visits = new TreeSet<String>();
    engine
        .topic(VISITS)
        .reader()
        .stopAtEnd()
        .forEach(entry -> visits.add(describe(entry)))
        .done()
        .toCompletableFuture()
        .join();
    visits.forEach(out::println);
  }

  private static PageView view(String visitor, String page, String time) {
    return new PageView(visitor, page, Instant.parse("2025-03-01T" + time + ":00Z"));
  }

  private static String describe(Entry<Windowed<String>, Visit> entry) {
    Windowed<String> session = requireNonNull(entry.key());
    return "%s came at %s for %d minutes: %s"
        .formatted(
            session.key(),
            session.start(),
            Duration.between(session.start(), session.end()).toMinutes(),
            String.join(" ", requireNonNull(entry.value()).pages()));
  }
}
