package dev.suvanto.codec.binary;

import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.Shape;
import java.util.ArrayList;
import java.util.List;

/** Reads a {@link Schema} back from its text. */
final class SchemaParser {
  private final String text;
  private int position;

  private SchemaParser(String text) {
    this.text = text;
  }

  static Schema parse(Shape shape) {
    String subject = "The stored shape %016x".formatted(shape.hash());
    if (Schema.hash(shape.description()) != shape.hash()) {
      throw new CodecException(subject + " is damaged: its description has another hash.");
    }
    if (!shape.description().startsWith(Schema.FIRST_WORDS)) {
      throw new CodecException(subject + " is in a newer format. Upgrade Suvanto to read it.");
    }
    List<String> lines = shape.description().lines().toList();
    var definitions = new ArrayList<Schema.Definition>();
    for (int next = 1; next < lines.size(); ) {
      String heading = lines.get(next++);
      var members = new ArrayList<String>();
      while (next < lines.size() && lines.get(next).startsWith(Schema.INDENT)) {
        members.add(lines.get(next++).substring(Schema.INDENT.length()));
      }
      definitions.add(definition(heading, members));
    }
    Form root = new SchemaParser(lines.get(0).substring(Schema.FIRST_WORDS.length())).form();
    return new Schema(root, definitions);
  }

  private static Schema.Definition definition(String heading, List<String> members) {
    int space = heading.indexOf(' ');
    String name = heading.substring(space + 1);
    return switch (heading.substring(0, space)) {
      case "class" -> new Schema.Struct(name, members(members));
      case "sealed" -> new Schema.Choice(name, members(members));
      case "enum" -> new Schema.Enumeration(name, members);
      default -> throw unknown(heading);
    };
  }

  private static List<Schema.Member> members(List<String> lines) {
    var members = new ArrayList<Schema.Member>();
    for (String line : lines) {
      int space = line.lastIndexOf(' ');
      Form form = new SchemaParser(line.substring(space + 1)).form();
      members.add(new Schema.Member(line.substring(0, space), form));
    }
    return members;
  }

  private Form form() {
    int start = position;
    while (position < text.length() && "<>,?".indexOf(text.charAt(position)) < 0) {
      position++;
    }
    String word = text.substring(start, position);
    var arguments = new ArrayList<Form>();
    if (take('<')) {
      do {
        arguments.add(form());
      } while (take(','));
      take('>');
    }
    Form form =
        switch (word) {
          case "optional" -> new Form.Maybe(arguments.get(0));
          case "list" -> new Form.ListOf(arguments.get(0));
          case "map" -> new Form.MapOf(arguments.get(0), arguments.get(1));
          default ->
              word.startsWith("#")
                  ? new Form.Defined(Integer.parseInt(word.substring(1)))
                  : Scalar.named(word).orElseThrow(() -> unknown(word));
        };
    return take('?') ? new Form.OrNull(form) : form;
  }

  private boolean take(char expected) {
    boolean found = position < text.length() && text.charAt(position) == expected;
    if (found) {
      position++;
    }
    return found;
  }

  private static CodecException unknown(String words) {
    return new CodecException(
        "A stored shape has '" + words + "', which this release does not know. Upgrade Suvanto.");
  }
}
