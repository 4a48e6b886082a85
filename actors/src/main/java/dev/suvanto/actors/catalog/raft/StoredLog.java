package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;

/** The files of a voter that is not running. Damage to both is a {@link Fault}. */
public final class StoredLog {
  private final Folder folder;
  private final Recovery recovered;
  private final Optional<Contents> contents;

  /** Reads the files, and writes nothing. */
  public StoredLog(Folder folder, boolean mustExist) throws IOException {
    this.folder = folder;
    recovered = new Recovery(folder, mustExist);
    var payloads = recovered.best.payloads;
    contents = payloads.isEmpty() ? Optional.empty() : Optional.of(Contents.decode(payloads));
  }

  public Standing standing() {
    return contents.map(stored -> stored.standing).orElse(Standing.ALONE);
  }

  public Optional<UUID> identity() {
    return contents.map(stored -> stored.self.identity());
  }

  /** Whether the files are those of a lone node that has run. */
  public boolean isLoneNode() {
    return !standing().clustered() && contents.filter(stored -> stored.seated).isPresent();
  }

  Optional<Contents> contents() {
    return contents;
  }

  MirroredFile openFile() throws IOException {
    return MirroredFile.open(folder, recovered);
  }

  /** Builds the state that a lone voter would start with. */
  public void replay(Replica replica) {
    if (contents.isEmpty()) {
      return;
    }
    var snapshot = contents.get().snapshot;
    if (snapshot != null) {
      replica.restore(LogFormat.bytesOf(snapshot));
    }
    for (var entry : contents.get().entries) {
      replica.apply(LogFormat.bytesOf(entry));
    }
  }

  /** Describes the damage, if one of the two files has any. */
  public Optional<String> weakness() {
    return recovered.weakness();
  }

  /** Makes both files whole, if there is a {@link #weakness}. */
  public void repair() throws IOException {
    if (weakness().isPresent()) {
      try (var file = openFile()) {
        file.checkpoint(contents.orElseThrow().checkpoint());
      }
    }
  }
}
