package dev.suvanto.server.input;

import static dev.suvanto.server.input.BadInputException.quote;
import static java.util.stream.Collectors.joining;

import java.util.List;

/** Finds the field that an option names: by its exact name, or else by its name in any case. */
final class FieldNames {
  private static final int MAX_LISTED = 20;

  private FieldNames() {}

  static int indexOf(List<String> names, String field, String option, long line) {
    boolean exact = names.contains(field);
    int found = -1;
    for (int i = 0; i < names.size(); i++) {
      if (exact ? names.get(i).equals(field) : names.get(i).equalsIgnoreCase(field)) {
        if (found >= 0) {
          throw new BadInputException(
              line,
              "%s %s matches two fields, %s and %s."
                  .formatted(option, quote(field), quote(names.get(found)), quote(names.get(i))));
        }
        found = i;
      }
    }
    if (found < 0) {
      String listed =
          names.stream().limit(MAX_LISTED).map(BadInputException::quote).collect(joining(", "));
      throw new BadInputException(
          line,
          "there is no field %s for %s. The fields are: %s%s."
              .formatted(
                  quote(field),
                  option,
                  names.isEmpty() ? "none" : listed,
                  names.size() > MAX_LISTED ? " and more" : ""));
    }
    return found;
  }

  static BadInputException empty(String field, String option, long line) {
    return new BadInputException(
        line, "the field " + quote(field) + " is empty, and " + option + " needs a value.");
  }
}
