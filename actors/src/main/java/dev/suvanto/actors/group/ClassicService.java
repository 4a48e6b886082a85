package dev.suvanto.actors.group;

import static java.util.Objects.requireNonNull;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.actors.group.classic.ClassicLimits;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.routing.Retry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/** Carries Kafka clients' calls to the coordinators. */
record ClassicService(GroupService.Parts parts, Courier courier) implements ClassicGroups {
  @Override
  public ClassicLimits limits() {
    return parts.settings().kafka();
  }

  @Override
  public CompletionStage<ClassicAnswer> call(String group, ClassicCall call) {
    var petition = new Petition.Classic(group, call);
    return courier
        .ask(petition, petition.onlyReads() ? Retry.ALWAYS : Retry.IF_REFUSED)
        .thenApply(word -> ((Word.Classic) word).answer());
  }

  @Override
  public CompletionStage<ClassicError> commit(
      String group,
      Identity identity,
      int generation,
      Optional<Transactor> transactor,
      Map<PartitionId, Bookmark> bookmarks) {
    var petition = new Petition.ClassicCommit(group, identity, generation, transactor, bookmarks);
    return transactor
        .map(by -> requireOpen(by, group))
        .orElse(CompletableFuture.completedStage(null))
        .thenCompose(open -> courier.write(petition, Retry.NEVER))
        .thenApply(word -> ((ClassicAnswer.Verdict) ((Word.Classic) word).answer()).error());
  }

  @Override
  public CompletionStage<Forgetting> forget(String group, List<PartitionId> partitions) {
    return courier
        .ask(new Petition.Forget(group, partitions), Retry.IF_REFUSED)
        .thenApply(word -> ((Word.Forgot) word).forgetting());
  }

  @Override
  public CompletionStage<List<Listing>> list(Predicate<PartitionId> journals) {
    return parts
        .catalog()
        .started()
        .thenCompose(session -> courier.list(index -> journals.test(parts.journal(index))));
  }

  @Override
  public PartitionId journalOf(String group) {
    return parts.journal(GroupService.indexOf(group));
  }

  private CompletionStage<Void> requireOpen(Transactor transactor, String group) {
    return requireNonNull(parts.transactions().get())
        .isOpen(transactor, group)
        .thenAccept(
            open -> {
              if (!open) {
                throw new Fault(
                    Fault.Kind.FENCED,
                    "Group '%s' took no position from '%s', which has no open transaction with it in epoch %d."
                        .formatted(group, transactor.transactionalId(), transactor.epoch()));
              }
            });
  }
}
