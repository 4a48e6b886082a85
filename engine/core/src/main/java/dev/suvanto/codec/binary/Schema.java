package dev.suvanto.codec.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.codec.Shape;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/**
 * Every type reachable from a declared one. As text it is a {@link Shape}'s description, version 1:
 *
 * <pre>
 * shape 1 #0                 version, and the form of the whole value
 * class Order                definition #0; definitions are numbered as a depth-first walk meets them
 *   id String?               a record's fields in declared order, a plain class's by name
 *   payments list&lt;#1?&gt;?
 * sealed Payment             #1; subtypes by name
 *   Card #2
 * enum Card                  #2; constants in declared order
 *   DEBIT
 * </pre>
 *
 * The hash is the first eight bytes of the text's SHA-256. Nothing in the text depends on a
 * package, a JVM or what was used first.
 */
record Schema(Form root, List<Definition> definitions) {
  static final String FIRST_WORDS = "shape 1 ";
  static final String INDENT = "  ";

  sealed interface Definition {
    String name();
  }

  record Struct(String name, List<Member> fields) implements Definition {}

  record Choice(String name, List<Member> subtypes) implements Definition {}

  record Enumeration(String name, List<String> constants) implements Definition {}

  record Member(String name, Form form) {
    @Override
    public String toString() {
      return name + " " + form;
    }
  }

  Definition definition(Form.Defined form) {
    return definitions.get(form.index());
  }

  Shape shape() {
    var text = new StringBuilder(FIRST_WORDS).append(root).append('\n');
    for (var definition : definitions) {
      if (definition instanceof Struct struct) {
        append(text, "class " + struct.name(), struct.fields());
      } else if (definition instanceof Choice choice) {
        append(text, "sealed " + choice.name(), choice.subtypes());
      } else {
        append(text, "enum " + definition.name(), ((Enumeration) definition).constants());
      }
    }
    String description = text.toString();
    return new Shape(hash(description), description);
  }

  private static void append(StringBuilder text, String heading, List<?> members) {
    text.append(heading).append('\n');
    members.forEach(member -> text.append(INDENT).append(member).append('\n'));
  }

  static long hash(String description) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(description.getBytes(UTF_8));
      return ByteBuffer.wrap(digest).getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM must have SHA-256", e);
    }
  }
}
