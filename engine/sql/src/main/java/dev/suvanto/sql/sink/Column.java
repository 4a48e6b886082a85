package dev.suvanto.sql.sink;

/**
 * One column of the table.
 *
 * @param type for a cast. It has no length and is no domain, since a cast to either would cut text
 *     short, where the assignment that follows refuses it.
 * @param form of its values, or of their elements if it is an array
 */
record Column(String name, String type, Form form, boolean array, Origin origin) {
  /** Where a value comes from that a record does not give. */
  enum Origin {
    NULL,
    DEFAULT,
    SEQUENCE,
    /** A sequence that no update may overrule. */
    IDENTITY,
    /** Always computed. */
    GENERATED
  }
}
