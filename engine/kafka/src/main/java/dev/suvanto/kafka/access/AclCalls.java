package dev.suvanto.kafka.access;

import static dev.suvanto.access.Operation.ALTER;
import static dev.suvanto.access.Operation.DESCRIBE;

import dev.suvanto.RefusedException;
import dev.suvanto.access.Access;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateAclsResponseData.AclCreationResult;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.DeleteAclsRequest;
import org.apache.kafka.common.requests.DeleteAclsResponse;
import org.apache.kafka.common.requests.DescribeAclsResponse;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;

/** CreateAcls, DeleteAcls and DescribeAcls. Kafka's own filters do the matching. */
public record AclCalls(Access access) {
  /** Each filter is tried on every rule. */
  private static final int MAX_FILTERS = 1_000;

  public List<Call<?>> rows() {
    return List.of(
        Call.of(
            ApiKeys.CREATE_ACLS,
            CreateAclsRequestData.class,
            1,
            3,
            this::create,
            Need.cluster(ALTER)),
        Call.of(
            ApiKeys.DELETE_ACLS,
            DeleteAclsRequestData.class,
            1,
            3,
            this::delete,
            Need.cluster(ALTER)),
        Call.of(
            ApiKeys.DESCRIBE_ACLS,
            DescribeAclsRequestData.class,
            1,
            3,
            this::describe,
            Need.cluster(DESCRIBE)));
  }

  private CompletionStage<CreateAclsResponseData> create(Request<CreateAclsRequestData> request) {
    var reply = new CreateAclsResponseData();
    var rules = new ArrayList<Rule>();
    for (var wanted : request.body().creations()) {
      var result = new AclCreationResult().setErrorMessage(null);
      reply.results().add(result);
      try {
        rules.add(Bindings.rule(wanted));
      } catch (Refusal | Fault unfit) {
        result.setErrorCode(Errors.INVALID_REQUEST.code()).setErrorMessage(unfit.getMessage());
      }
    }
    return inKafkasTerms(access.addRules(rules).thenApply(added -> reply));
  }

  private CompletionStage<DescribeAclsResponseData> describe(
      Request<DescribeAclsRequestData> request) {
    var filter = Bindings.spelled(filterOf(request.body()));
    return inKafkasTerms(access.listRules())
        .thenApply(rules -> rules.stream().map(Bindings::of).filter(filter::matches).toList())
        .thenApply(
            found ->
                new DescribeAclsResponseData()
                    .setResources(DescribeAclsResponse.aclsResources(found)));
  }

  private static AclBindingFilter filterOf(DescribeAclsRequestData body) {
    return new AclBindingFilter(
        new ResourcePatternFilter(
            ResourceType.fromCode(body.resourceTypeFilter()),
            body.resourceNameFilter(),
            PatternType.fromCode(body.patternTypeFilter())),
        new AccessControlEntryFilter(
            body.principalFilter(),
            body.hostFilter(),
            AclOperation.fromCode(body.operation()),
            AclPermissionType.fromCode(body.permissionType())));
  }

  private CompletionStage<DeleteAclsResponseData> delete(Request<DeleteAclsRequestData> request) {
    if (request.body().filters().size() > MAX_FILTERS) {
      throw new Refusal(
          Errors.POLICY_VIOLATION,
          "One request may have " + MAX_FILTERS + " filters. Nothing was deleted.");
    }
    var filters =
        new DeleteAclsRequest.Builder(request.body())
            .build(request.version()).filters().stream().map(Bindings::spelled).toList();
    return inKafkasTerms(
            access
                .listRules()
                .thenCompose(
                    rules ->
                        access.removeRules(
                            rules.stream()
                                .filter(rule -> firstMatch(filters, rule) >= 0)
                                .toList())))
        .thenApply(removed -> deleted(filters, removed));
  }

  /**
   * A rule is listed under the first filter that matches it, so a reply is no larger than the
   * rules.
   */
  private static DeleteAclsResponseData deleted(List<AclBindingFilter> filters, List<Rule> rules) {
    var results = filters.stream().map(filter -> new DeleteAclsFilterResult()).toList();
    for (var rule : rules) {
      results
          .get(firstMatch(filters, rule))
          .matchingAcls()
          .add(DeleteAclsResponse.matchingAcl(Bindings.of(rule), ApiError.NONE));
    }
    return new DeleteAclsResponseData().setFilterResults(results);
  }

  private static int firstMatch(List<AclBindingFilter> filters, Rule rule) {
    var binding = Bindings.of(rule);
    for (int i = 0; i < filters.size(); i++) {
      if (filters.get(i).matches(binding)) {
        return i;
      }
    }
    return -1;
  }

  private static <T> CompletionStage<T> inKafkasTerms(CompletionStage<T> step) {
    return step.exceptionally(
        failure -> {
          var cause = Fault.unwrap(failure);
          var error =
              cause instanceof RefusedException refused
                  ? switch (refused.reason()) {
                    case TOO_LARGE -> Errors.POLICY_VIOLATION;
                    case DISK_FULL, DAMAGED -> Errors.KAFKA_STORAGE_ERROR;
                    default -> Errors.NOT_CONTROLLER;
                  }
                  : Errors.REQUEST_TIMED_OUT;
          throw new Refusal(error, String.valueOf(cause.getMessage()));
        });
  }
}
