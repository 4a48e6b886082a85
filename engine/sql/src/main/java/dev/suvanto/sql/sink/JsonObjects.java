package dev.suvanto.sql.sink;

import com.fasterxml.jackson.core.JsonParser;
import dev.suvanto.engine.consumer.Destination;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.List;

/**
 * Reads many texts of one JSON object each with one parser, since making a parser costs more than a
 * small object does. Any refusal ends it.
 */
final class JsonObjects implements AutoCloseable {
  private final List<byte[]> texts;
  private final JsonParser parser;
  private int next;

  /** Where the next text begins in the parser's input. */
  private long origin;

  JsonObjects(List<byte[]> texts) throws IOException {
    this.texts = texts;
    var parts = texts.stream().map(ByteArrayInputStream::new).toList();
    parser = Field.JSON.createParser(new SequenceInputStream(Collections.enumeration(parts)));
  }

  /** The fields of the next text. One that runs into its neighbour, or has a rest, is refused. */
  List<Field> next() throws IOException {
    byte[] text = texts.get(next++);
    if (!isObject(text)) {
      throw new Destination.Unfit("The value is neither a JSON object nor a Kryo record.");
    }
    parser.nextToken();
    var fields = Field.children(parser, text, origin);
    long end = parser.currentTokenLocation().getByteOffset() + 1 - origin;
    if (end > text.length || skipBlanks(text, (int) end) < text.length) {
      throw Field.notOneValue();
    }
    origin += text.length;
    return fields;
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  static boolean isObject(byte[] text) {
    int first = skipBlanks(text, 0);
    return first < text.length && text[first] == '{';
  }

  private static int skipBlanks(byte[] text, int from) {
    int at = from;
    while (at < text.length && " \t\r\n".indexOf(text[at]) >= 0) {
      at++;
    }
    return at;
  }
}
