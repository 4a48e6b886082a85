package dev.suvanto.samples;

import dev.suvanto.samples.bank.Bank;
import dev.suvanto.samples.cluster.ClusterSample;
import dev.suvanto.samples.demo.Demo;
import dev.suvanto.samples.fleet.Fleet;
import dev.suvanto.samples.flights.Flights;
import dev.suvanto.samples.orders.Carts;
import dev.suvanto.samples.orders.OrderStatus;
import dev.suvanto.samples.windows.Sensors;
import dev.suvanto.samples.windows.Visits;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeSet;

/** The {@code sample} command: runs a sample by its name. */
public final class Samples {
  private interface Main {
    void run(String[] arguments) throws Exception;
  }

  private static final Map<String, Main> BY_NAME =
      Map.ofEntries(
          Map.entry("bank", Bank::main),
          Map.entry("carts", Carts::main),
          Map.entry("cluster", ClusterSample::main),
          Map.entry("demo", Demo::main),
          Map.entry("fleet", Fleet::main),
          Map.entry("flights", Flights::main),
          Map.entry("hello", Hello::main),
          Map.entry("order-status", OrderStatus::main),
          Map.entry("sensors", Sensors::main),
          Map.entry("visits", Visits::main));

  private Samples() {}

  public static void main(String[] arguments) throws Exception {
    var sample = arguments.length == 0 ? null : BY_NAME.get(arguments[0]);
    if (sample == null) {
      var names = String.join(", ", new TreeSet<>(BY_NAME.keySet()));
      System.err.println("Usage: suvanto sample NAME [ARG...], where NAME is one of: " + names);
      System.exit(2);
    } else {
      sample.run(Arrays.copyOfRange(arguments, 1, arguments.length));
    }
  }
}
