package dev.suvanto.engine.access;

import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Pattern;
import javax.security.auth.x500.X500Principal;

/**
 * Checks a rule, and spells it as the name of a document in the catalog, whose text is empty.
 *
 * <pre>
 * "rule/" then, each on a line: principal | kind | "PREFIX" or "LITERAL" | operation | effect | host | name
 * </pre>
 */
final class RuleFormat {
  static final String FOLDER = "rule/";
  private static final int FIELDS = 7;
  private static final int MAX_NAME_CHARACTERS = 1024;
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";

  /** Text of this form is parsed, and never looked up. */
  private static final Pattern ADDRESS =
      Pattern.compile(OCTET + "(\\." + OCTET + "){3}|[0-9A-Fa-f]*:[0-9A-Fa-f:.]{1,44}");

  private RuleFormat() {}

  /**
   * Addresses and certificates' subjects get the one spelling that callers will have.
   *
   * @throws Fault INVALID for a rule that could match nothing
   */
  static String write(Rule rule) {
    var resource = rule.resource();
    checkName("resource's name", resource.name());
    if (rule.prefix() && resource.name().contains(Rule.ANY)) {
      throw invalid(
          "The prefix %s has a '*', which would match only itself. Leave it out.", resource.name());
    }
    if (!rule.prefix()
        && resource.kind() == Resource.Kind.TOPIC
        && resource.name().length() > 1
        && resource.name().contains(Rule.ANY)) {
      throw invalid(
          "No topic can be named %s. Use a prefix, or '*' alone for all topics.", resource.name());
    }
    if (resource.kind() == Resource.Kind.CLUSTER && !resource.equals(Resource.CLUSTER)) {
      throw invalid("In a rule the cluster is named 'kafka-cluster', not %s.", resource.name());
    }
    return FOLDER
        + String.join(
            "\n",
            principal(rule.principal()),
            resource.kind().name(),
            rule.prefix() ? "PREFIX" : "LITERAL",
            rule.operation().name(),
            rule.effect().name(),
            host(rule.host()),
            resource.name());
  }

  static Rule read(String name) {
    String[] fields = name.substring(FOLDER.length()).split("\n", FIELDS);
    return new Rule(
        Rule.Effect.valueOf(fields[4]),
        fields[0],
        Operation.valueOf(fields[3]),
        new Resource(Resource.Kind.valueOf(fields[1]), fields[6]),
        fields[2].equals("PREFIX"),
        fields[5]);
  }

  /** Takes Kafka's {@code User:name} too. */
  static String principal(String text) {
    String name = text.replaceFirst("^User:", "");
    checkName("principal", name);
    try {
      return name.contains("=") ? new X500Principal(name).getName() : name;
    } catch (IllegalArgumentException e) {
      throw invalid(
          "The principal %s has a '=', but is no certificate's subject, such as CN=shop,O=Acme.",
          name);
    }
  }

  static void checkName(String what, String name) {
    if (name.isBlank()
        || name.length() > MAX_NAME_CHARACTERS
        || name.chars().anyMatch(Character::isISOControl)) {
      throw invalid(
          "A "
              + what
              + " has from 1 to "
              + MAX_NAME_CHARACTERS
              + " characters, and no control character. %s does not.",
          name);
    }
  }

  private static String host(String text) {
    if (text.equals(Rule.ANY)) {
      return text;
    }
    try {
      if (ADDRESS.matcher(text).matches()) {
        return spell(InetAddress.getByName(text.contains(":") ? "[" + text + "]" : text));
      }
      throw new UnknownHostException();
    } catch (UnknownHostException e) {
      throw invalid("A rule's host is an IP address or '*', and %s is neither.", text);
    }
  }

  /** Without an IPv6 address's scope. */
  static String spell(InetAddress address) {
    return address.getHostAddress().replaceFirst("%.*", "");
  }

  private static Fault invalid(String message, String subject) {
    return new Fault(
        Fault.Kind.INVALID,
        message.replace("%s", Spelling.quote(subject)) + " Nothing was changed.");
  }
}
