package dev.suvanto.server.cli;

import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.server.api.AccessCalls;
import dev.suvanto.server.endpoint.Endpoint;
import dev.suvanto.server.output.Reports;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "acl",
    description = "Adds, lists and removes the rules of who may do what.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {AclCommands.Add.class, AclCommands.ListAll.class, AclCommands.Remove.class},
    footer = {
      "",
      "Example:",
      "  suvanto acl add --allow shop --operation read,write --topic shop. --prefix --data shop"
    })
final class AclCommands {
  private AclCommands() {}

  /** One rule for each operation on each resource. */
  static final class RuleOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
        names = "--allow",
        paramLabel = "PRINCIPAL",
        description = "A user, a certificate's subject, or '*'.")
    @Nullable String allowed;

    @Option(
        names = "--deny",
        paramLabel = "PRINCIPAL",
        description = "In place of --allow. It beats any rule that allows.")
    @Nullable String denied;

    @Option(
        names = "--operation",
        required = true,
        split = ",",
        paramLabel = "OPERATION",
        converter = OperationName.class,
        description =
            "all, read, write, create, delete, alter, describe, alter-configs or describe-configs.")
    List<Operation> operations = new ArrayList<>();

    @Option(names = "--topic", paramLabel = "NAME", description = "A topic, or '*'.")
    List<String> topics = new ArrayList<>();

    @Option(names = "--group", paramLabel = "NAME", description = "A group, or '*'.")
    List<String> groups = new ArrayList<>();

    @Option(
        names = "--transactional-id",
        paramLabel = "ID",
        description = "A transactional id, or '*'.")
    List<String> transactionalIds = new ArrayList<>();

    @Option(names = "--cluster", description = "The cluster, with its nodes, users and rules.")
    boolean cluster;

    @Option(names = "--prefix", description = "Means every name that starts like those given.")
    boolean prefix;

    @Option(names = "--host", paramLabel = "IP", description = "Only for callers at this address.")
    String host = Rule.ANY;

    AccessCalls.Rules rules() {
      var resources = new ArrayList<Resource>();
      topics.forEach(name -> resources.add(Resource.topic(name)));
      groups.forEach(name -> resources.add(Resource.group(name)));
      transactionalIds.forEach(name -> resources.add(Resource.transactionalId(name)));
      if (cluster) {
        resources.add(Resource.CLUSTER);
      }
      if ((allowed == null) == (denied == null) || resources.isEmpty()) {
        throw new ParameterException(
            command.commandLine(),
            "Give either --allow or --deny, and a --topic, --group, --transactional-id or --cluster.");
      }
      var effect = allowed != null ? Rule.Effect.ALLOW : Rule.Effect.DENY;
      String principal = Objects.requireNonNullElse(allowed, denied);
      var rules = new ArrayList<Rule>();
      for (var resource : resources) {
        boolean byPrefix = prefix && resource.kind() != Resource.Kind.CLUSTER;
        operations.forEach(
            operation ->
                rules.add(new Rule(effect, principal, operation, resource, byPrefix, host)));
      }
      return new AccessCalls.Rules(rules);
    }
  }

  /** Takes {@code alter-configs}, {@code ALTER_CONFIGS} and Kafka's {@code AlterConfigs}. */
  static final class OperationName implements ITypeConverter<Operation> {
    @Override
    public Operation convert(String text) {
      return Stream.of(Operation.values())
          .filter(
              operation ->
                  operation.name().replace("_", "").equalsIgnoreCase(text.replaceAll("[-_ ]", "")))
          .findAny()
          .orElseThrow(() -> new TypeConversionException("'" + text + "' is not an operation"));
    }
  }

  @Command(name = "add", description = "Adds rules. They hold at once, for open connections too.")
  static final class Add implements Commands.Action {
    @Mixin Where where;
    @Mixin RuleOptions options;

    @Override
    public void run(Console console) {
      var rules = options.rules();
      try (Endpoint engine = where.openOrCreate(console)) {
        console.await(engine.call(AccessCalls.ADD_RULES, "", rules));
        Reports.rules(rules.rules(), console.results());
      }
    }
  }

  @Command(name = "list", description = "Lists the rules.")
  static final class ListAll extends EngineCommand {
    @Mixin JsonOption json;

    @Override
    void run(Endpoint engine, Console console) {
      List<Rule> rules = console.await(engine.call(AccessCalls.LIST_RULES)).rules();
      json.print(console, rules, () -> Reports.rules(rules, console.results()));
    }
  }

  @Command(
      name = "remove",
      aliases = "delete",
      description = "Removes rules, given as they were added.")
  static final class Remove implements Commands.Action {
    @Mixin Where where;
    @Mixin RuleOptions options;

    @Override
    public void run(Console console) {
      var rules = options.rules();
      try (Endpoint engine = where.open(console)) {
        List<Rule> removed =
            console.await(engine.call(AccessCalls.REMOVE_RULES, "", rules)).rules();
        if (removed.isEmpty()) {
          throw new CommandFailure(
              "There is no such rule, so no right has changed. See 'suvanto acl list'.");
        }
        Reports.rules(removed, console.results());
      }
    }
  }
}
