package dev.suvanto.engine.connector;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.RefusedException;
import dev.suvanto.admin.Admin;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.engine.Failures;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A connector's instances on all nodes, as its group knows them. */
public final class Members {
  private Members() {}

  /** Empty if no instance has made the group, or it has been deleted. */
  public static CompletionStage<Optional<GroupDescription>> group(Admin admin, String name) {
    return admin
        .describeGroup(name)
        .thenApply(Optional::of)
        .exceptionallyCompose(
            failure ->
                Failures.translate(failure) instanceof RefusedException refused
                        && refused.reason() == RefusedException.Reason.NOT_FOUND
                    ? completedFuture(Optional.empty())
                    : CompletableFuture.failedStage(failure));
  }

  public static int count(Optional<GroupDescription> group) {
    return group.map(known -> known.members().size()).orElse(0);
  }
}
