package dev.suvanto.actors.catalog;

import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.NodeAddress;

/** What the catalog's actor is told, on a lone node and on a member of a cluster. */
sealed interface Command {
  /** There may be calls to take, or a catalog to open. */
  record Wake() implements Command {}

  record Watch(Desk.Watcher watcher) implements Command {}

  record Unwatch(Desk.Watcher watcher) implements Command {}

  record HandOver() implements Command {}

  record Close(boolean clean) implements Command {}

  /** A task of Raft's, or of a timer. */
  record Step(Runnable task) implements Command {}

  record Received(NodeAddress from, Message message) implements Command {}

  record LinkChanged(LinkEvent event) implements Command {}
}
