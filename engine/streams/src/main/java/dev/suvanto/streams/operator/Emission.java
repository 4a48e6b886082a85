package dev.suvanto.streams.operator;

/** When an aggregate passes its results on. */
public enum Emission {
  EACH_COMMIT,
  EACH_UPDATE,
  ON_CLOSE
}
