package dev.suvanto.kafka.admin;

import static dev.suvanto.access.Operation.ALTER_CONFIGS;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.Rehearsal;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.kafka.call.Attempt;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** AlterConfigs and IncrementalAlterConfigs, which change topics alone. */
public final class AlterConfigsCalls {
  /**
   * Kafka has no configs by these names, so a client that restates all configs cannot mean them.
   */
  private static final Set<String> KEPT = Set.of(TopicConfigs.REPLICAS, TopicConfigs.DURABILITY);

  private record Step(byte operation, String name, @Nullable String value) {}

  /** {@code whole} says that the configs that no step names return to their defaults. */
  private record Edit(byte type, String name, boolean whole, List<Step> steps) {
    ConfigResource resource() {
      return new ConfigResource(ConfigResource.Type.forId(type), name);
    }
  }

  private final Catalog catalog;
  private final Brokers brokers;

  public AlterConfigsCalls(Catalog catalog, Brokers brokers) {
    this.catalog = catalog;
    this.brokers = brokers;
  }

  public List<Call<?>> rows() {
    return List.of(
        Call.of(
            ApiKeys.ALTER_CONFIGS,
            AlterConfigsRequestData.class,
            0,
            2,
            brokers.withFreshState(this::restate),
            Need.eachTopic(ALTER_CONFIGS),
            Need.each(ALTER_CONFIGS, Resource.Kind.CLUSTER)),
        Call.of(
            ApiKeys.INCREMENTAL_ALTER_CONFIGS,
            IncrementalAlterConfigsRequestData.class,
            0,
            1,
            brokers.withFreshState(this::amend),
            Need.eachTopic(ALTER_CONFIGS),
            Need.each(ALTER_CONFIGS, Resource.Kind.CLUSTER)));
  }

  private static List<Edit> edits(AlterConfigsRequestData body) {
    var edits = new ArrayList<Edit>();
    for (var resource : body.resources()) {
      var steps =
          resource.configs().stream()
              .map(set -> new Step(OpType.SET.id(), set.name(), set.value()));
      edits.add(new Edit(resource.resourceType(), resource.resourceName(), true, steps.toList()));
    }
    return edits;
  }

  private static List<Edit> edits(IncrementalAlterConfigsRequestData body) {
    var edits = new ArrayList<Edit>();
    for (var resource : body.resources()) {
      var steps =
          resource.configs().stream()
              .map(op -> new Step(op.configOperation(), op.name(), op.value()));
      edits.add(new Edit(resource.resourceType(), resource.resourceName(), false, steps.toList()));
    }
    return edits;
  }

  private CompletionStage<AlterConfigsResponseData> restate(
      CatalogState state, Request<AlterConfigsRequestData> request) {
    return applyAll(
            state,
            request.rights(),
            edits(request.body()),
            request.body().validateOnly(),
            (edit, error) ->
                new AlterConfigsResponseData.AlterConfigsResourceResponse()
                    .setResourceType(edit.type())
                    .setResourceName(edit.name())
                    .setErrorCode(error.error().code())
                    .setErrorMessage(error.message()))
        .thenApply(new AlterConfigsResponseData()::setResponses);
  }

  private CompletionStage<IncrementalAlterConfigsResponseData> amend(
      CatalogState state, Request<IncrementalAlterConfigsRequestData> request) {
    return applyAll(
            state,
            request.rights(),
            edits(request.body()),
            request.body().validateOnly(),
            (edit, error) ->
                new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                    .setResourceType(edit.type())
                    .setResourceName(edit.name())
                    .setErrorCode(error.error().code())
                    .setErrorMessage(error.message()))
        .thenApply(new IncrementalAlterConfigsResponseData()::setResponses);
  }

  private <T> CompletionStage<List<T>> applyAll(
      CatalogState state,
      Rights rights,
      List<Edit> edits,
      boolean validateOnly,
      BiFunction<Edit, ApiError, T> answer) {
    var repeated = Changes.repeated(edits.stream().map(Edit::resource));
    var parts = new ArrayList<CompletionStage<T>>();
    for (var edit : edits) {
      parts.add(
          Attempt.of(
              () -> {
                Changes.checkOnce(edit.resource(), repeated);
                return apply(state, rights, edit, validateOnly)
                    .thenApply(altered -> answer.apply(edit, ApiError.NONE));
              },
              refusal -> answer.apply(edit, new ApiError(refusal.error(), refusal.reason()))));
    }
    return Results.all(parts.stream());
  }

  private CompletionStage<TopicInfo> apply(
      CatalogState state, Rights rights, Edit edit, boolean validateOnly) {
    if (edit.type() == ConfigResource.Type.BROKER.id()) {
      rights.check(Resource.CLUSTER);
    }
    if (edit.type() != ConfigResource.Type.TOPIC.id()) {
      throw new Refusal(
          Errors.INVALID_REQUEST,
          "Only a topic's configs can be changed. A node reads its settings when it starts.");
    }
    var topic = Brokers.writable(Brokers.existingTopic(state, rights, edit.name()));
    var repeated = Changes.repeated(edit.steps().stream().map(Step::name));
    var set = new HashMap<String, String>();
    var reset = new HashSet<String>();
    if (edit.whole()) {
      reset.addAll(topic.settings().overrides().keySet());
      reset.removeAll(KEPT);
    }
    for (var step : edit.steps()) {
      Changes.checkOnce(step.name(), repeated);
      take(step, topic, set, reset);
    }
    reset.removeAll(set.keySet());
    var after = new HashMap<>(topic.settings().overrides());
    after.keySet().removeAll(reset);
    after.putAll(set);
    for (var idle : TopicConfigs.idleRetention(after)) {
      set.remove(idle);
      reset.add(idle);
    }
    return Changes.make(
        validateOnly,
        () -> new Rehearsal(state).alterTopic(topic.name(), set, reset),
        () -> catalog.alterTopic(topic.name(), set, reset),
        Errors.INVALID_CONFIG);
  }

  private static void take(Step step, TopicInfo topic, Map<String, String> set, Set<String> reset) {
    var operation = OpType.forId(step.operation());
    if (operation == OpType.DELETE) {
      if (TopicConfigs.isStored(step.name())) {
        reset.add(step.name());
      }
    } else if (operation == null || step.value() == null) {
      throw new Refusal(Errors.INVALID_REQUEST, "A change needs a known operation, and a value.");
    } else if (operation == OpType.SET) {
      TopicConfigs.set(set, step.name(), step.value());
    } else if (step.name().equals(TopicConfigs.CLEANUP_POLICY)) {
      var policies = items(topic.settings().effective().getOrDefault(step.name(), ""));
      if (operation == OpType.APPEND) {
        policies.addAll(items(step.value()));
      } else {
        policies.removeAll(items(step.value()));
      }
      set.put(step.name(), String.join(",", policies));
    } else {
      throw new Refusal(
          Errors.INVALID_CONFIG, "Only cleanup.policy is a list, to append to or subtract from.");
    }
  }

  private static Set<String> items(String list) {
    return new TreeSet<>(Arrays.stream(list.split(",", -1)).map(String::strip).toList());
  }
}
