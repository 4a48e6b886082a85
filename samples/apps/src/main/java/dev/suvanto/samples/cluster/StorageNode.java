package dev.suvanto.samples.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One node, which runs until its standard input ends: {@code DIRECTORY ADDRESS SEED...}. */
public final class StorageNode {
  private StorageNode() {}

  static Config settings(String address, List<String> seeds, boolean stores) {
    var cluster =
        Map.of(
            "address",
            address,
            "seeds",
            seeds,
            "found",
            address.equals(seeds.get(0)),
            "stores",
            stores);
    return ConfigFactory.parseMap(cluster).atPath("suvanto.cluster");
  }

  public static void main(String[] arguments) throws IOException {
    var seeds = List.of(arguments).subList(2, arguments.length);
    try (var engine = Suvanto.open(Path.of(arguments[0]), settings(arguments[1], seeds, true))) {
      engine.ready().toCompletableFuture().join();
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }
}
