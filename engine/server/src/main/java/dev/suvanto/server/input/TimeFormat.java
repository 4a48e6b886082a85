package dev.suvanto.server.input;

/** How to read a time whose spelling alone does not tell. */
public enum TimeFormat {
  /** 01/02/2024 is the first of February. */
  DMY,
  /** 01/02/2024 is the second of January. */
  MDY,
  /** A bare number counts seconds from 1970. */
  SECONDS,
  /** A bare number counts milliseconds from 1970. */
  MILLIS
}
