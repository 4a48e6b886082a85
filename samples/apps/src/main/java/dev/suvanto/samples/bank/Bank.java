package dev.suvanto.samples.bank;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.suvanto.samples.Jvms;
import dev.suvanto.samples.Scratch;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Runs the bank's branches in JVMs of their own, kills them in turn while money moves, and checks
 * the books: {@code [NODES [KILLS]]}, by default three of each.
 */
public final class Bank {
  private static final int RECEIPTS_BETWEEN_KILLS = 200;
  private static final long PATIENCE_SECONDS = 180;

  private record Line(Process from, List<String> words) {}

  private final PrintStream out;
  private final Path directory;
  private final List<String> addresses;
  private final Map<Integer, Process> branches = new TreeMap<>();
  private final BlockingQueue<Line> lines = new LinkedBlockingQueue<>(10_000);

  /** For each account, the most events that any receipt has shown. */
  private final Map<String, Long> acknowledged = new HashMap<>();

  private long receipts;

  Bank(PrintStream out, Path directory, int nodes) throws IOException {
    this.out = out;
    this.directory = directory;
    addresses = Jvms.freeAddresses(nodes);
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (!String.join(" ", arguments).matches("([13]( \\d{1,6})?)?")) {
      System.err.println("Usage: suvanto sample bank [NODES [KILLS]], where NODES is 1 or 3");
      System.exit(2);
    }
    try (var scratch = Scratch.create()) {
      new Bank(
              System.out, scratch.path(), arguments.length > 0 ? Integer.parseInt(arguments[0]) : 3)
          .run(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3);
    }
  }

  void run(int kills) throws IOException, InterruptedException {
    try {
      for (int node = 0; node < addresses.size(); node++) {
        start(node, node == 0, addresses);
      }
      out.printf("%d accounts open with %,d cents each.%n", Branch.ACCOUNTS, Account.OPENING_CENTS);
      awaitTransfers();
      for (int kill = 0; kill < kills; kill++) {
        restart(kill % addresses.size());
        awaitTransfers();
      }
      audit();
    } finally {
      branches.values().forEach(branch -> branch.destroyForcibly().onExit().join());
    }
  }

  private void restart(int node) throws IOException {
    branch(node).destroyForcibly().onExit().join();
    out.printf("Branch %d has been killed with SIGKILL after %,d transfers.%n", node, receipts);
    // A first seed may begin a Pekko Cluster of its own, so one that returns asks only the others.
    var seeds = new ArrayList<>(addresses);
    if (seeds.size() > 1) {
      seeds.remove(node);
    }
    start(node, false, seeds);
  }

  private void start(int node, boolean found, List<String> seeds) throws IOException {
    var arguments = new ArrayList<String>();
    arguments.add(directory.resolve("branch-" + node).toString());
    arguments.addAll(
        List.of(String.valueOf(found), String.valueOf(addresses.size()), addresses.get(node)));
    arguments.addAll(seeds);
    var log = Redirect.appendTo(directory.resolve("branch-" + node + ".log").toFile());
    var branch = Jvms.running(Branch.class, arguments).redirectError(log).start();
    branches.put(node, branch);
    var reader = new Thread(() -> listenTo(branch));
    reader.setDaemon(true);
    reader.start();
  }

  private void listenTo(Process branch) {
    try (var output = branch.inputReader(UTF_8)) {
      for (var line = output.readLine(); line != null; line = output.readLine()) {
        lines.put(new Line(branch, List.of(line.split(" ", -1))));
      }
    } catch (IOException | InterruptedException killed) {
      // Killing a process closes its output.
    }
  }

  private void awaitTransfers() throws InterruptedException {
    awaitFromEach("receipt", RECEIPTS_BETWEEN_KILLS / addresses.size());
  }

  private void awaitFromEach(String word, int times) throws InterruptedException {
    var heard = new HashMap<Process, Integer>();
    long deadline = deadline();
    while (branches.values().stream().anyMatch(branch -> heard.getOrDefault(branch, 0) < times)) {
      heard.merge(next(word, deadline).from, 1, Integer::sum);
    }
  }

  private void audit() throws IOException, InterruptedException {
    for (var branch : branches.values()) {
      order(branch);
    }
    awaitFromEach("stopped", 1);
    order(branch(0));
    long total = 0;
    for (int account = 0; account < Branch.ACCOUNTS; account++) {
      var words = next("balance", deadline()).words;
      var id = words.get(1);
      check(
          Long.parseLong(words.get(2)) >= acknowledged.getOrDefault(id, 0L),
          id + " has lost events");
      check(words.get(3).equals(words.get(4)), "The table and the entity differ on " + id);
      total += Long.parseLong(words.get(4));
    }
    check(total == Branch.ACCOUNTS * Account.OPENING_CENTS, "The total is " + total);
    out.printf(
        "After %,d transfers the table of balances still adds up to %,d cents.%n", receipts, total);
  }

  private Line next(String word, long deadline) throws InterruptedException {
    while (true) {
      var line = lines.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (line == null || System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("A branch has printed no '" + word + "' for too long");
      }
      if (line.words.get(0).equals("receipt")) {
        receipts++;
        acknowledged.merge(line.words.get(1), Long.parseLong(line.words.get(2)), Math::max);
      }
      if (line.words.get(0).equals(word)) {
        return line;
      }
    }
  }

  private Process branch(int node) {
    return requireNonNull(branches.get(node));
  }

  private static void order(Process branch) throws IOException {
    branch.getOutputStream().write('\n');
    branch.getOutputStream().flush();
  }

  private static long deadline() {
    return System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
