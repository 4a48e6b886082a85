package dev.suvanto.codec.binary;

/** How a value lies in bytes, with no need of its class. Its text is its spelling in a schema. */
sealed interface Form
    permits Scalar, Form.OrNull, Form.Maybe, Form.ListOf, Form.MapOf, Form.Defined {
  record OrNull(Form value) implements Form {
    @Override
    public String toString() {
      return value + "?";
    }
  }

  /** An {@code Optional}. */
  record Maybe(Form value) implements Form {
    @Override
    public String toString() {
      return "optional<" + value + ">";
    }
  }

  /** Any collection, or an array of objects. */
  record ListOf(Form element) implements Form {
    @Override
    public String toString() {
      return "list<" + element + ">";
    }
  }

  record MapOf(Form key, Form value) implements Form {
    @Override
    public String toString() {
      return "map<" + key + "," + value + ">";
    }
  }

  /** One of the schema's definitions. Naming it by number lets a type contain itself. */
  record Defined(int index) implements Form {
    @Override
    public String toString() {
      return "#" + index;
    }
  }
}
