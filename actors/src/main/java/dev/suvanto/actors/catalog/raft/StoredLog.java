package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.util.Optional;

/** The files of a voter that is not running. Damage to both is a {@link Fault}. */
public final class StoredLog {
  private final Folder folder;
  private final Recovery recovered;

  /** Reads the files, and writes nothing. */
  public StoredLog(Folder folder, boolean mustExist) throws IOException {
    this.folder = folder;
    recovered = new Recovery(folder, mustExist);
  }

  /** Builds the state that a lone voter would start with. */
  public void replay(Replica replica) {
    if (recovered.best.payloads.isEmpty()) {
      return;
    }
    var contents = Contents.decode(recovered.best.payloads);
    if (contents.snapshot != null) {
      replica.restore(Contents.bytesOf(contents.snapshot));
    }
    for (var entry : contents.entries) {
      replica.apply(Contents.bytesOf(entry));
    }
  }

  /** Describes the damage, if one of the two files has any. */
  public Optional<String> weakness() {
    return recovered.weakness();
  }

  /** Makes both files whole, if there is a {@link #weakness}. */
  public void repair() throws IOException {
    if (weakness().isPresent()) {
      try (var file = MirroredFile.open(folder, recovered)) {
        file.checkpoint(Contents.decode(recovered.best.payloads).checkpoint());
      }
    }
  }
}
