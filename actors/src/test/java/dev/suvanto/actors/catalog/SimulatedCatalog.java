package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.storage.MemoryFolder;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** A catalog on the test's own thread and a disk in memory. */
final class SimulatedCatalog {
  static final String MAIN = "raft.main";
  static final String MIRROR = "raft.mirror";
  static final InternalTopic INTERNAL =
      new InternalTopic("__own", 2, Map.of("cleanup.policy", "compact"));

  private static final Config DEFAULTS = ConfigFactory.parseResources("suvanto/catalog.conf");

  final SeededScheduler scheduler;
  final MemoryStorage storage;
  final MemoryFolder folder;
  Config config = DEFAULTS;
  List<String> logFolders = List.of();
  RaftCatalog catalog;
  private Stage stage;

  /** Not yet launched. */
  SimulatedCatalog(long seed) {
    scheduler = new SeededScheduler(seed, 0);
    storage = new MemoryStorage(new SplittableRandom(seed));
    folder = storage.folder(RaftCatalog.FOLDER);
  }

  static SimulatedCatalog running(long seed) {
    var node = new SimulatedCatalog(seed);
    node.start();
    return node;
  }

  void launch() {
    stage = scheduler.newStage();
    catalog =
        RaftCatalog.start(stage, folder, config, List.of(INTERNAL), logFolders, Optional.empty());
  }

  NodeSession start() {
    launch();
    return await(catalog.started());
  }

  void kill() {
    await(stage.stop());
    storage.crash();
  }

  NodeSession restart() {
    kill();
    return start();
  }

  NodeSession powerCut() {
    kill();
    storage.powerCut();
    return start();
  }

  TopicInfo create(String name, int partitions) {
    return await(catalog.createTopic(name, partitions, Map.of()));
  }

  TopicInfo topic(String name) {
    return catalog.state().existingTopic(name);
  }

  List<String> names() {
    return catalog.state().topics().stream()
        .filter(topic -> !topic.internal())
        .map(TopicInfo::name)
        .toList();
  }

  <T> T await(CompletionStage<T> result) {
    try {
      return scheduler.await(result);
    } catch (CompletionException e) {
      throw Fault.of(e);
    }
  }

  void assertFails(CompletionStage<?> result, Fault.Kind kind, String... words) {
    var fault = catchThrowableOfType(Fault.class, () -> await(result));
    assertThat(fault).isNotNull().hasMessageContainingAll(words);
    assertThat(fault.kind()).as(fault.getMessage()).isEqualTo(kind);
  }
}
