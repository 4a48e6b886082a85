package dev.suvanto.server.api;

import org.jspecify.annotations.Nullable;

/** A query that says how keys and values are spelled. The constants describe its fields. */
public interface Showing {
  String KEY_ENCODING =
      "How keys are spelled, in this query and in its answer. By default as text.";
  String VALUE_ENCODING =
      "How to show values. By default JSON and Kryo are nested, and other text is a string. What does not fit comes as base64, and is marked so.";
  String KEY_SHOWN =
      "The parts of a binary key that is a record's, or that looks as if it had a window.";
  String CUT_AT = "A longer value comes as a string of this many characters, marked valueCut.";
  String LIMIT = "The most that a page holds: 1 to 1,000, by default 100.";
  String CURSOR = "The 'next' of the page before, with the same query.";

  int DEFAULT_LIMIT = 100;
  int MAX_LIMIT = 1000;

  @Nullable Encoding keyEncoding();

  @Nullable Encoding valueEncoding();

  @Nullable Integer cutAt();
}
