package dev.suvanto.kafka.access;

import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.engine.access.EngineAccess;
import dev.suvanto.kafka.call.Refusal;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Rules as Kafka's bindings, and back. The constants of the two have the same names. */
final class Bindings {
  private static final String USER = "User:";

  private Bindings() {}

  static AclBinding of(Rule rule) {
    return new AclBinding(
        new ResourcePattern(
            ResourceType.valueOf(rule.resource().kind().name()),
            rule.resource().name(),
            rule.prefix() ? PatternType.PREFIXED : PatternType.LITERAL),
        new AccessControlEntry(
            USER + rule.principal(),
            rule.host(),
            AclOperation.valueOf(rule.operation().name()),
            AclPermissionType.valueOf(rule.effect().name())));
  }

  /** Throws a {@link Refusal} or a {@link Fault} for what cannot be a rule. */
  static Rule rule(AclCreation wanted) {
    var pattern = PatternType.fromCode(wanted.resourcePatternType());
    if (!pattern.isSpecific()) {
      throw invalid("A rule's pattern is LITERAL or PREFIXED.");
    }
    if (!wanted.principal().startsWith(USER)) {
      throw invalid(
          "A principal is written User:NAME, and %s is not."
              .formatted(Spelling.quote(wanted.principal())));
    }
    return EngineAccess.spelled(
        new Rule(
            same(Rule.Effect.values(), AclPermissionType.fromCode(wanted.permissionType())),
            wanted.principal(),
            same(Operation.values(), AclOperation.fromCode(wanted.operation())),
            new Resource(
                same(Resource.Kind.values(), ResourceType.fromCode(wanted.resourceType())),
                wanted.resourceName()),
            pattern == PatternType.PREFIXED,
            wanted.host()));
  }

  /** Spells its principal and host as a rule's are kept, so that it finds what they once added. */
  static AclBindingFilter spelled(AclBindingFilter filter) {
    var entry = filter.entryFilter();
    var principal = Objects.requireNonNullElse(entry.principal(), USER + Rule.ANY);
    var host = Objects.requireNonNullElse(entry.host(), Rule.ANY);
    if (!principal.startsWith(USER)) {
      return filter;
    }
    try {
      var kept =
          EngineAccess.spelled(Rule.allow(principal, Operation.ALL, Resource.CLUSTER).from(host));
      return new AclBindingFilter(
          filter.patternFilter(),
          new AccessControlEntryFilter(
              entry.principal() == null ? null : USER + kept.principal(),
              entry.host() == null ? null : kept.host(),
              entry.operation(),
              entry.permissionType()));
    } catch (Fault matchesNoRule) {
      return filter;
    }
  }

  private static <E extends Enum<E>> E same(E[] ours, Enum<?> kafkas) {
    return Stream.of(ours)
        .filter(each -> each.name().equals(kafkas.name()))
        .findAny()
        .orElseThrow(
            () ->
                invalid(
                    "A rule cannot name %s. Use one of %s."
                        .formatted(kafkas, Arrays.toString(ours))));
  }

  private static Refusal invalid(String reason) {
    return new Refusal(Errors.INVALID_REQUEST, reason);
  }
}
