package dev.suvanto.sql.connector;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.suvanto.Launchable;
import dev.suvanto.RefusedException;
import dev.suvanto.sql.Capture;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.sink.SinkOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** One connector's settings, as a configuration file, the command line and HTTP give them. */
public final class Options {
  private static final Map<String, Function<Options, Defined>> KINDS =
      Map.of("sink", Options::sink, "capture", Options::capture);

  /** A connector that has yet to be started. */
  public record Defined(String name, Launchable<Connector> work) {}

  private final Config settings;
  private final Set<String> asked = new TreeSet<>();

  private Options(Config settings) {
    this.settings = settings;
  }

  /** Refuses a setting that is missing or of the wrong type, or that its kind does not read. */
  public static Defined connector(Config settings) {
    var options = new Options(settings);
    var connector = options.choice("kind", KINDS).orElseThrow(() -> missing("kind")).apply(options);
    for (String name : settings.root().keySet()) {
      if (!options.asked.contains(name)) {
        throw invalid("A connector has no setting '%s'. It has %s.".formatted(name, options.asked));
      }
    }
    return connector;
  }

  /** The database that settings name, whatever else they hold. */
  public static Database database(Config settings) {
    return new Options(settings).database();
  }

  /** From {@code url}, {@code user} and {@code password}. */
  public Database database() {
    var database = Database.at(required("url"));
    database = text("user").map(database::user).orElse(database);
    return text("password").map(database::password).orElse(database);
  }

  public String required(String name) {
    return text(name).orElseThrow(() -> missing(name));
  }

  public Optional<String> text(String name) {
    return read(name, "a text", settings::getString);
  }

  /** One text, or a list of them. */
  public List<String> texts(String name) {
    return read(
            name,
            "a text or a list of texts",
            path ->
                settings.getAnyRef(path) instanceof List<?>
                    ? settings.getStringList(path)
                    : List.of(settings.getString(path)))
        .orElse(List.of());
  }

  public boolean flag(String name) {
    return read(name, "true or false", settings::getBoolean).orElse(false);
  }

  public Optional<Integer> number(String name) {
    return read(name, "a whole number", settings::getInt);
  }

  public <T> Optional<T> choice(String name, Map<String, T> choices) {
    var chosen = text(name);
    if (chosen.isPresent() && !choices.containsKey(chosen.get())) {
      throw mustBe(name, "one of " + new TreeSet<>(choices.keySet()));
    }
    return chosen.map(choices::get);
  }

  private Defined sink() {
    var sink = SinkOptions.read(this);
    return new Defined(sink.name(), sink);
  }

  private Defined capture() {
    var capture = Capture.of(database(), required("table"), required("topic"));
    capture = number("partitions").map(capture::partitions).orElse(capture);
    return new Defined(capture.name(), flag("once") ? capture.once() : capture);
  }

  private <T> Optional<T> read(String name, String type, Function<String, T> getter) {
    asked.add(name);
    try {
      return settings.hasPath(name) ? Optional.of(getter.apply(name)) : Optional.empty();
    } catch (ConfigException e) {
      throw mustBe(name, type); // The library's message may quote the value.
    }
  }

  private static RefusedException mustBe(String name, String what) {
    return invalid("A connector's setting '%s' must be %s.".formatted(name, what));
  }

  private static RefusedException missing(String name) {
    return invalid("A connector needs the setting '" + name + "'.");
  }

  private static RefusedException invalid(String message) {
    return new RefusedException(RefusedException.Reason.INVALID, message);
  }
}
