package dev.suvanto.persistence.log;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names a segment. A log never uses a number twice. */
record SegmentName(Kind kind, long number) {
  private static final Pattern FORM = Pattern.compile("(tail|snapshot|copy)-(\\d{10,18})");

  /** The manifest stores a kind as its letter. */
  enum Kind {
    /** Written by appends. The only kind that recovery accepts without the manifest's word. */
    TAIL('t', "tail"),
    /** Written by compaction. */
    SNAPSHOT('s', "snapshot"),
    /** What compaction or a repair kept of another segment. */
    COPY('c', "copy");

    final char letter;
    private final String word;

    Kind(char letter, String word) {
      this.letter = letter;
      this.word = word;
    }

    static Kind of(int letter) {
      return Stream.of(values()).filter(kind -> kind.letter == letter).findAny().orElseThrow();
    }
  }

  static Optional<SegmentName> parse(String file) {
    var match = FORM.matcher(file);
    return match.matches()
        ? Optional.of(new SegmentName(Kind.of(file.charAt(0)), Long.parseLong(match.group(2))))
        : Optional.empty();
  }

  String file() {
    String digits = Long.toString(number);
    return kind.word + "-" + "0".repeat(Math.max(0, 10 - digits.length())) + digits;
  }

  String indexFile() {
    return file() + ".index";
  }
}
