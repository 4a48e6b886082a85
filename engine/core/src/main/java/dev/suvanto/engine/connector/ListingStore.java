package dev.suvanto.engine.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.Documents;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.EngineContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * What the connectors of one kind have said of themselves. Each has a JSON document in the catalog,
 * which brings it to every node. Reads go by this node's copy. Thread-safe.
 */
public record ListingStore<L extends ListingStore.Versioned>(
    EngineContext engine, Format<L> format) {
  private static final int MAX_PROBLEM_CHARS = 2000;

  /** A listing, which names the version of its format. */
  public interface Versioned {
    int version();
  }

  /**
   * How one kind is stored.
   *
   * @param kind what messages call one of them
   * @param prefix what precedes a connector's name in that of its document
   */
  public record Format<L>(String kind, String prefix, int version, Codec<L> json) {}

  /** As much of a problem's text as a listing may hold. */
  public static Optional<String> shortened(Optional<String> problem) {
    return problem.map(text -> text.substring(0, Math.min(text.length(), MAX_PROBLEM_CHARS)));
  }

  /** Completes once reads show all that any node had stored before the call. */
  public CompletionStage<Void> upToDate() {
    return engine.node().started().thenCompose(started -> engine.node().upToDate());
  }

  public List<String> names() {
    return documents().under(format.prefix()).keySet().stream()
        .map(key -> key.substring(format.prefix().length()))
        .toList();
  }

  public List<L> all() {
    return documents().under(format.prefix()).values().stream().map(this::parse).toList();
  }

  public Optional<L> find(String name) {
    return document(name).map(this::parse);
  }

  public boolean holds(String name, L listing) {
    return document(name).equals(Optional.of(spell(listing)));
  }

  public CompletionStage<Void> put(String name, L listing) {
    return store(name, Optional.of(spell(listing)));
  }

  public CompletionStage<Void> remove(String name) {
    return store(name, Optional.empty());
  }

  private CompletionStage<Void> store(String name, Optional<String> text) {
    return engine.node().catalog().putDocuments(Map.of(format.prefix() + name, text));
  }

  private Optional<String> document(String name) {
    return documents().get(format.prefix() + name);
  }

  private Documents documents() {
    return engine.node().catalog().state().documents();
  }

  private String spell(L listing) {
    return new String(format.json().encode(listing), UTF_8);
  }

  private L parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    L listing = format.json().decode(bytes, 0, bytes.length);
    if (listing.version() != format.version()) {
      throw new SuvantoException(
          "A %s is listed in version %s, which this release cannot read. Run the release that wrote it."
              .formatted(format.kind(), listing.version()));
    }
    return listing;
  }
}
