package dev.suvanto.sql.capture;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.Base64;
import java.util.HexFormat;

/** How the text that PostgreSQL gives for a type becomes JSON, with nothing lost. */
sealed interface CellType {
  void appendJson(String text, StringBuilder json);

  /** The cell as a key of its own: spelled as in JSON, but a string has no quotes or escapes. */
  String bare(String text);

  static void appendString(String text, StringBuilder json) {
    JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
    json.append('"');
  }

  enum Scalar implements CellType {
    BOOLEAN,
    NUMBER,
    TIMESTAMP,
    BYTES,
    JSON,
    TEXT;

    /** By the number of a built-in type, which is the same in every database. */
    static Scalar of(long oid) {
      return switch ((int) oid) {
        case 16 -> BOOLEAN;
        case 20, 21, 23, 26, 700, 701, 1700 -> NUMBER;
        case 1114, 1184 -> TIMESTAMP;
        case 17 -> BYTES;
        case 114, 3802 -> JSON;
        default -> TEXT;
      };
    }

    @Override
    public void appendJson(String text, StringBuilder json) {
      if (this == BOOLEAN || this == JSON || (this == NUMBER && endsInDigit(text))) {
        json.append(bare(text));
      } else {
        appendString(bare(text), json);
      }
    }

    @Override
    public String bare(String text) {
      return switch (this) {
        case BOOLEAN -> text.equals("t") ? "true" : "false";
        case TIMESTAMP -> endsInDigit(text) ? text.replace(' ', 'T').replace("+00", "Z") : text;
        case BYTES ->
            Base64.getEncoder().encodeToString(HexFormat.of().parseHex(text, 2, text.length()));
        case JSON -> text.strip();
        case NUMBER, TEXT -> text;
      };
    }

    /** False for NaN, the infinities and times before the year 1. */
    private static boolean endsInDigit(String text) {
      return Character.isDigit(text.charAt(text.length() - 1));
    }
  }

  /** An array of any dimensions. One that does not count from 1 stays PostgreSQL's text. */
  record Array(CellType element, char delimiter) implements CellType {
    @Override
    public void appendJson(String text, StringBuilder json) {
      if (text.charAt(0) != '{') {
        CellType.appendString(text, json);
        return;
      }
      int at = 0;
      while (at < text.length()) {
        char next = text.charAt(at);
        if (next == '"') {
          at = appendQuoted(text, at + 1, json);
        } else if (next == '{' || next == '}' || next == delimiter) {
          json.append(next == '{' ? '[' : next == '}' ? ']' : ',');
          at++;
        } else {
          at = appendPlain(text, at, json);
        }
      }
    }

    @Override
    public String bare(String text) {
      var json = new StringBuilder();
      appendJson(text, json);
      return json.toString();
    }

    private int appendQuoted(String text, int start, StringBuilder json) {
      var cell = new StringBuilder();
      int at = start;
      for (; text.charAt(at) != '"'; at++) {
        cell.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
      }
      element.appendJson(cell.toString(), json);
      return at + 1;
    }

    private int appendPlain(String text, int start, StringBuilder json) {
      int end = start;
      while (text.charAt(end) != delimiter && text.charAt(end) != '}') {
        end++;
      }
      var cell = text.substring(start, end);
      if (cell.equals("NULL")) {
        json.append("null");
      } else {
        element.appendJson(cell, json);
      }
      return end;
    }
  }
}
