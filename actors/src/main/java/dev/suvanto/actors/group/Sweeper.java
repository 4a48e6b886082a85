package dev.suvanto.actors.group;

import dev.suvanto.actors.stage.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Finds positions that were staged after their transaction had ended, which would otherwise hold
 * their partitions back for good. Whatever two surveys in a row have found is checked with the
 * transaction's coordinator, so a transaction that ends promptly costs no question.
 */
final class Sweeper {
  private final Supplier<OpenTransactions> transactions;
  private final Address<GroupCommand> coordinator;

  /** Shared with the threads that bring the answers. */
  private final Set<Stagings.Staging> asking = ConcurrentHashMap.newKeySet();

  private Set<Stagings.Staging> seen = Set.of();
  private boolean due;

  Sweeper(Supplier<OpenTransactions> transactions, Address<GroupCommand> coordinator) {
    this.transactions = transactions;
    this.coordinator = coordinator;
  }

  /** Something may be staged. */
  void wake() {
    due = true;
  }

  boolean isDue() {
    return due;
  }

  void beat() {
    if (due) {
      due = false;
      coordinator.tell(new GroupCommand.Survey());
    }
  }

  void surveyed(List<Stagings.Staging> stagings) {
    for (var staging : stagings) {
      if (seen.contains(staging) && asking.add(staging)) {
        ask(staging);
      }
    }
    seen = new HashSet<>(stagings);
    due |= !stagings.isEmpty();
  }

  private void ask(Stagings.Staging staging) {
    transactions
        .get()
        .isOpen(staging.transactor, staging.group)
        .whenComplete(
            (open, failure) -> {
              asking.remove(staging);
              if (failure == null && !open) {
                coordinator.tell(new GroupCommand.Abandon(staging));
              }
            });
  }
}
