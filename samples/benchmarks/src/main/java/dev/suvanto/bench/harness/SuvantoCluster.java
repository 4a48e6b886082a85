package dev.suvanto.bench.harness;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.admin.NodeDescription;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An engine in this JVM and, unless it is alone, other nodes in JVMs of their own on loopback. */
public final class SuvantoCluster implements AutoCloseable {
  private static final String READY = "node ready";
  private static final long POLL_MS = 20;

  private final List<String> addresses;
  private final List<Path> directories = new ArrayList<>();
  private final List<ChildJvm> others = new ArrayList<>();
  private final SuvantoSide side;
  private final int replicas;

  /** {@code stores} is whether this JVM's engine holds replicas too. */
  public SuvantoCluster(Method method, int otherNodes, boolean stores)
      throws IOException, InterruptedException {
    addresses = Loopback.freeAddresses(otherNodes + 1);
    replicas = otherNodes + (stores ? 1 : 0);
    for (int node = 0; node < otherNodes; node++) {
      directories.add(method.newDirectory());
      others.add(launch(node, /* founds= */ node == 0));
    }
    var own = otherNodes == 0 ? ConfigFactory.empty() : settings(otherNodes, false, stores);
    side = new SuvantoSide(method.newDirectory(), own);
    await(side.engine().ready());
  }

  public SuvantoSide side() {
    return side;
  }

  public void kill(int node) {
    others.get(node).close();
  }

  public void restart(int node) throws IOException, InterruptedException {
    others.set(node, launch(node, /* founds= */ false));
  }

  /** Returns when every replica of the topic is in sync, and every node that stores has a vote. */
  public void awaitInSync(Topic<?, ?> topic) throws InterruptedException {
    var admin = side.engine().admin();
    while (await(admin.listNodes()).stream().filter(NodeDescription::voter).count() < replicas
        || await(admin.describeTopic(topic.spec().name())).partitions().stream()
            .anyMatch(partition -> partition.inSync().size() < replicas)) {
      Thread.sleep(POLL_MS);
    }
  }

  private ChildJvm launch(int node, boolean founds) throws IOException, InterruptedException {
    var settings = settings(node, founds, true).root().render(ConfigRenderOptions.concise());
    return launch(directories.get(node), settings);
  }

  /** A node in a JVM of its own, once it is ready. */
  static ChildJvm launch(Path directory, String settings) throws IOException, InterruptedException {
    var jvm =
        new ChildJvm(
            List.of("-Xms2g", "-Xmx2g"), SuvantoCluster.class, directory.toString(), settings);
    jvm.await(READY);
    return jvm;
  }

  private Config settings(int node, boolean founds, boolean stores) {
    return ConfigFactory.parseMap(
            Map.of(
                "address",
                addresses.get(node),
                "seeds",
                addresses,
                "found",
                founds,
                "await-seeds",
                false,
                "stores",
                stores))
        .atPath("suvanto.cluster");
  }

  /** One of the other nodes. */
  public static void main(String[] arguments) {
    var engine = Suvanto.open(Path.of(arguments[0]), ConfigFactory.parseString(arguments[1]));
    await(engine.ready());
    System.out.println(READY);
    await(engine.whenClosed());
  }

  @Override
  public void close() throws IOException {
    try {
      side.close();
    } finally {
      others.forEach(ChildJvm::close);
    }
  }
}
