package dev.suvanto.actors.replication;

import java.io.IOException;

/** The rest of some work, to be done on its partition's thread. What it throws fails the log. */
@FunctionalInterface
public interface Turn {
  void take() throws IOException;
}
