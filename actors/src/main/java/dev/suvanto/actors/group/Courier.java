package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.routing.Exchange;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.routing.Retry;
import dev.suvanto.actors.stage.Results;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Takes a petition to its coordinator, and brings back the one answer. */
record Courier(GroupService.Parts parts, Exchange<Petition, Word> exchange) {
  CompletionStage<Word> ask(Petition.OfGroup petition, Retry retry) {
    return ready(petition)
        .thenCompose(session -> ask(GroupService.indexOf(petition.group()), petition, retry));
  }

  /** For what succeeds only by writing. The journal fences that, so it needs no barrier. */
  CompletionStage<Word> write(Petition.OfGroup petition, Retry retry) {
    return ready(petition)
        .thenCompose(session -> send(GroupService.indexOf(petition.group()), petition, retry));
  }

  /** The groups of the chosen journal partitions, by name. Only once the catalog has started. */
  CompletionStage<List<ClassicGroups.Listing>> list(IntPredicate chosen) {
    return Results.all(
            IntStream.range(0, GroupService.INTERNAL_TOPIC.partitions())
                .filter(chosen)
                .mapToObj(index -> ask(index, new Petition.ListGroups(), Retry.ALWAYS)))
        .thenApply(
            words ->
                words.stream()
                    .flatMap(word -> ((Word.Listed) word).groups().stream())
                    .sorted(Comparator.comparing(ClassicGroups.Listing::group))
                    .toList());
  }

  private CompletionStage<NodeSession> ready(Petition.OfGroup petition) {
    return GroupNames.check(petition.group())
        .map(CompletableFuture::<NodeSession>failedStage)
        .orElseGet(parts.catalog()::started);
  }

  /** The barrier keeps the question from a coordinator that has been replaced. */
  private CompletionStage<Word> ask(int index, Petition petition, Retry retry) {
    return parts.barrier().pass().thenCompose(passed -> send(index, petition, retry));
  }

  private CompletionStage<Word> send(int index, Petition petition, Retry retry) {
    var word = new CompletableFuture<Word>();
    exchange.ask(parts.journal(index), petition, retry, Reply.completing(word));
    return word;
  }
}
