package dev.suvanto.actors.node;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.typesafe.config.Config;
import dev.suvanto.actors.backup.BackupService;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.RaftCatalog;
import dev.suvanto.actors.cold.ColdStatus;
import dev.suvanto.actors.compactor.Compactor;
import dev.suvanto.actors.entity.Entities;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.GroupService;
import dev.suvanto.actors.group.Groups;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.network.Inquiries;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.partition.LocalPartitions;
import dev.suvanto.actors.routing.Barrier;
import dev.suvanto.actors.routing.Router;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.actors.transaction.TransactionService;
import dev.suvanto.persistence.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The actors of one node. Thread-safe. Each part takes requests at once, and holds them until it is
 * up.
 */
public final class Node {
  /** The folder with local copies of pipelines' state, all of which can be made again. */
  public static final String STATE_FOLDER = "state";

  private final Stage stage;
  private final Storage storage;
  private final Inquiries inquiries;
  private final RaftCatalog catalog;
  private final LocalPartitions partitions;
  private final Barrier barrier;
  private final Router router;
  private final GroupService groups;
  private final TransactionService transactions;

  private final Supplier<Entities> newEntities;
  private volatile @Nullable Entities entities;
  private final Supplier<BackupService> newBackups;
  private volatile @Nullable BackupService backups;
  private boolean released;

  private Node(
      Stage stage,
      Storage storage,
      RaftCatalog catalog,
      LocalPartitions partitions,
      Config config,
      Coordinators coordinators,
      Optional<Network> network) {
    this.stage = stage;
    this.storage = storage;
    inquiries = new Inquiries(stage, network);
    this.catalog = catalog;
    this.partitions = partitions;
    newEntities = () -> new Entities(stage, catalog, partitions, network, config);
    barrier = new Barrier(catalog, network.isPresent());
    router = new Router(stage, catalog, barrier, partitions, network, config);
    groups =
        new GroupService(
            stage, catalog, barrier, partitions, router, coordinators, network, config);
    transactions =
        new TransactionService(
            stage, catalog, barrier, partitions, router, groups, coordinators, network, config);
    partitions.consult(transactions);
    groups.consult(transactions);
    newBackups =
        () -> new BackupService(stage, catalog, barrier, partitions, router, network, config);
  }

  /** Starts the catalog, then the partitions, then the coordinators, waiting for none of them. */
  public static Node start(
      Stage stage,
      Storage storage,
      Config config,
      Coordinators coordinators,
      Optional<Network> network) {
    var logFolders = logFoldersOf(storage);
    var catalog =
        RaftCatalog.start(
            stage,
            storage.folder(RaftCatalog.FOLDER),
            config,
            List.of(GroupService.INTERNAL_TOPIC),
            logFolders,
            network);
    var partitions = new LocalPartitions(stage, storage, catalog, config, logFolders, network);
    var node = new Node(stage, storage, catalog, partitions, config, coordinators, network);
    network.ifPresent(links -> node.entities());
    network.ifPresent(links -> node.backups());
    // Last, so that every channel is open before the first message arrives.
    network.ifPresent(Network::start);
    return node;
  }

  private static List<String> logFoldersOf(Storage storage) {
    try {
      return storage.folders().stream()
          .filter(name -> !name.equals(RaftCatalog.FOLDER) && !name.equals(STATE_FOLDER))
          .toList();
    } catch (IOException e) {
      throw new Fault(Fault.Kind.UNAVAILABLE, "The data directory cannot be listed: " + e, e);
    }
  }

  public CompletionStage<Void> started() {
    return catalog.started().thenAccept(session -> {});
  }

  public Stage stage() {
    return stage;
  }

  public Storage storage() {
    return storage;
  }

  public Inquiries inquiries() {
    return inquiries;
  }

  public Catalog catalog() {
    return catalog;
  }

  /** Completes when this node has started, and knows all that was agreed on before the call. */
  public CompletionStage<Void> upToDate() {
    return started().thenCompose(started -> barrier.pass());
  }

  public Router partitions() {
    return router;
  }

  /** This node's own replicas, where {@link #partitions} goes to any leader. */
  public LocalPartitions replicas() {
    return partitions;
  }

  public Groups groups() {
    return groups;
  }

  public TransactionService transactions() {
    return transactions;
  }

  /** The application's journal, which a lone node starts on first use. */
  public Entities entities() {
    var started = entities;
    return started != null ? started : startEntities();
  }

  private synchronized Entities startEntities() {
    if (entities == null) {
      entities = newEntities.get();
    }
    if (released) {
      entities.release();
    }
    return entities;
  }

  /** Empty on a node with no cold directory. Does not block. */
  public Optional<ColdStatus> cold() {
    return partitions.cold();
  }

  /** A lone node starts this on first use. */
  public synchronized BackupService backups() {
    if (backups == null) {
      backups = newBackups.get();
    }
    if (released) {
      backups.release();
    }
    return backups;
  }

  public Compactor compactor() {
    return partitions.compactor();
  }

  /** Lets the appends under way finish, then has other nodes lead whatever they can. */
  public CompletionStage<Void> handOver() {
    return partitions.quiesce().thenCompose(quiet -> catalog.handOver());
  }

  /** Makes everything durable, in the reverse order of the start. The stage is the caller's. */
  public CompletionStage<Void> close() {
    router.close();
    if (backups != null) {
      backups.close();
    }
    return Results.all(Stream.of(transactions.close(), groups.close()))
        .thenCompose(done -> entities == null ? completedFuture(null) : entities.close())
        .thenCompose(done -> partitions.close())
        .thenCompose(done -> catalog.close(partitions.closedCleanly()));
  }

  /** Lets go of every log's files. For when the stage has stopped. */
  public void release() {
    partitions.release();
    synchronized (this) {
      released = true;
    }
    if (backups != null) {
      backups.release();
    }
    if (entities != null) {
      entities.release();
    }
  }
}
