package dev.suvanto.bench;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Method.Effort;
import dev.suvanto.bench.harness.Workload;
import dev.suvanto.bench.limit.Limit;
import dev.suvanto.bench.pipeline.Operations;
import dev.suvanto.bench.survey.Survey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code bench} command. */
@Command(name = "suvanto bench", description = "Runs workloads on Suvanto and on real Kafka.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Bench implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "WORKLOAD",
      completionCandidates = Names.class,
      description = "By default all of: ${COMPLETION-CANDIDATES}.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--json", description = "Prints a JSON object for each workload.")
  private boolean json;

  @Option(
      names = "--effort",
      description = "full (the default), quick (fewer rounds) or tiny (only shows that it runs).")
  private Effort effort = Effort.FULL;

  @Option(names = "--no-peer", description = "Runs Suvanto's side alone, for profiling.")
  private boolean noPeer;

  @Option(
      names = "--scratch",
      paramLabel = "DIR",
      description = "The disk to measure; it needs 15 GB. By default the temporary directory.")
  private Path scratchParent = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Draws the rows that have a peer and a floor, in SVG.")
  private @Nullable Path chart;

  private final List<Chart.Bar> bars = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  @SuppressWarnings("unused") // picocli acts on it.
  private boolean help;

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true);
  }

  @Override
  public Integer call() throws Exception {
    var chosen = names.isEmpty() ? Workloads.ALL : names.stream().map(this::find).toList();
    var scratch = Files.createTempDirectory(scratchParent, "suvanto-bench");
    var method = new Method(effort, scratch, spec.commandLine().getErr());
    try {
      for (var workload : chosen) {
        if (!Operations.ALL.contains(workload)) {
          Operations.stopBroker();
        }
        if (!Survey.ALL.contains(workload)) {
          Survey.stopBroker();
        }
        run(workload, method);
      }
    } finally {
      Operations.stopBroker();
      Survey.stopBroker();
      Utils.delete(scratch.toFile());
    }
    if (chart != null) {
      Files.writeString(chart, Chart.of(bars));
    }
    return 0;
  }

  private void run(Workload workload, Method method) throws Exception {
    method.progress().printf("%s, Suvanto%n", workload.name());
    double suvanto = workload.suvanto(method);
    double peer = Double.NaN;
    if (!noPeer) {
      method.progress().printf("%s, peer%n", workload.name());
      peer = workload.peer(method);
      if (workload.floor() > 0 && !(workload instanceof Limit)) {
        bars.add(
            new Chart.Bar(
                workload.name(), workload.unit().advantage(suvanto, peer), workload.floor()));
      }
    }
    spec.commandLine()
        .getOut()
        .println(json ? asJson(workload, suvanto, peer) : asText(workload, suvanto, peer));
  }

  private String asJson(Workload workload, double suvanto, double peer) {
    var row =
        JsonNodeFactory.instance
            .objectNode()
            .put("workload", workload.name())
            .put("unit", workload.unit().label())
            .put("suvanto", suvanto);
    if (!noPeer) {
      row.put("peer", peer).put("advantage", workload.unit().advantage(suvanto, peer));
    }
    return row.toString();
  }

  private String asText(Workload workload, double suvanto, double peer) {
    var unit = workload.unit();
    var ours = "%-21s %,15.2f %-11s".formatted(workload.name(), suvanto, unit.label());
    if (noPeer) {
      return ours;
    }
    double advantage = unit.advantage(suvanto, peer);
    var verdict = advantage < workload.floor() ? "  under its floor of " + workload.floor() : "";
    return "%s against %,15.2f %8.2fx%s".formatted(ours, peer, advantage, verdict);
  }

  private Workload find(String name) {
    return Workloads.ALL.stream()
        .filter(workload -> workload.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ParameterException(spec.commandLine(), "There is no workload '" + name + "'."));
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Workloads.ALL.stream().map(Workload::name).iterator();
    }
  }
}
