package dev.suvanto.server.api;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.suvanto.access.Caller;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.server.api.Call.Nothing;
import dev.suvanto.streams.Pipelines;
import dev.suvanto.streams.diagram.Graph;
import dev.suvanto.streams.job.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The calls about pipelines. Each takes the right that would show the same through Kafka's
 * protocol: to describe the pipeline's group, or to read a store's changelog.
 */
public final class PipelineCalls {
  /** See {@link Pipelines#list}. */
  public record Names(List<String> pipelines) {
    private static Names visibleTo(Caller caller, Names all) {
      return new Names(
          all.pipelines.stream()
              .filter(name -> caller.mayHereOrOnCluster(Operation.DESCRIBE, groupOf(name)))
              .toList());
    }
  }

  /** A {@link JobStatus}, with its sums. */
  public record Status(
      String name,
      long lag,
      long late,
      double recordsPerSecond,
      Optional<Instant> watermark,
      List<String> problems,
      String lateTopic,
      Graph graph,
      List<JobStatus.Task> tasks) {

    private static Status of(JobStatus job) {
      return new Status(
          job.name(),
          job.lag(),
          job.late(),
          job.recordsPerSecond(),
          job.watermark(),
          job.problems(),
          job.lateTopic(),
          job.graph(),
          job.tasks());
    }
  }

  /** Asks for a page of a store. By default keys and values are spelled as its codecs suggest. */
  public record StoreQuery(
      String store,
      @JsonPropertyDescription("Only this key.") @Nullable String key,
      @JsonPropertyDescription(TableCalls.FROM) @Nullable String from,
      @JsonPropertyDescription(TableCalls.UNTIL) @Nullable String until,
      @JsonPropertyDescription("The earliest start of a window, or time of an event.")
          @Nullable Instant fromTime,
      @JsonPropertyDescription("The latest, which is included.") @Nullable Instant toTime,
      @JsonPropertyDescription(TableCalls.BACKWARD) boolean backward,
      @JsonPropertyDescription(LIMIT) @Nullable Integer limit,
      @JsonPropertyDescription(CURSOR) @Nullable String cursor,
      @JsonPropertyDescription("By default as the store's codec suggests.")
          @Nullable Encoding keyEncoding,
      @JsonPropertyDescription("By default as the store's codec suggests.")
          @Nullable Encoding valueEncoding,
      @JsonPropertyDescription(CUT_AT) @Nullable Integer cutAt)
      implements Showing {
    public StoreQuery {
      if (key != null && (from != null || until != null)) {
        throw new IllegalArgumentException("'key' cannot go with 'from' or 'until'");
      }
    }
  }

  /** A page of a store. */
  public record StoreRows(
      List<TableCalls.Row> rows,
      @JsonPropertyDescription("Absent at the end. Its page may be empty.") @JsonInclude(NON_NULL)
          @Nullable String next) {}

  private static final String PIPELINE = "/v1/pipelines/{pipeline}";

  private static final EngineCall<Nothing, Names> LIST =
      new EngineCall<>(
          new Call<>(
              "GET",
              "/v1/pipelines",
              "Lists the pipelines that the caller may describe.",
              Nothing.class,
              Names.class,
              Need.filtered()),
          (engine, none, nothing) -> Pipelines.of(engine).list().thenApply(Names::new),
          Names::visibleTo);

  private static final EngineCall<Nothing, Status> STATUS =
      new EngineCall<>(
          new Call<>(
              "GET",
              PIPELINE,
              "Gives a pipeline's graph, and each task's rate, lag and watermarks.",
              Nothing.class,
              Status.class,
              (caller, name, nothing) -> caller.require(Operation.DESCRIBE, groupOf(name))),
          (engine, name, nothing) -> Pipelines.of(engine).status(name).thenApply(Status::of),
          Visible::pipeline);

  public static final List<EngineCall<?, ?>> ALL = List.of(LIST, STATUS);

  public static final Call<StoreQuery, StoreRows> STORE =
      new Call<>(
          "GET",
          PIPELINE + "/stores/{store}",
          "Reads a page of a running pipeline's store, as of its last commit.",
          StoreQuery.class,
          StoreRows.class,
          (caller, name, query) ->
              caller.require(
                  Operation.READ,
                  Resource.topic("pipeline." + name + "." + query.store() + ".changelog")));

  private PipelineCalls() {}

  private static Resource groupOf(String pipeline) {
    return Resource.group("pipeline." + pipeline);
  }
}
