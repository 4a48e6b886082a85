package dev.suvanto.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Draws advantages as bars on a logarithmic scale, in SVG. A bar under its floor is orange. */
final class Chart {
  private static final int WIDTH = 720;
  private static final int ROW = 17;
  private static final int TOP = 44;
  private static final int LABELS_END = 130;
  private static final int EVEN = 190;
  private static final int PER_DOUBLING = 90;
  private static final double LEAST = 0.65;
  private static final int MOST = 32;

  record Bar(String name, double advantage, double floor) {}

  private Chart() {}

  static String of(List<Bar> bars) {
    int bottom = TOP + ROW * bars.size();
    var lines = new ArrayList<String>();
    lines.add(
        format(
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
            WIDTH, bottom + 8));
    lines.add("<rect width='100%' height='100%' fill='white'/>");
    lines.add(text(EVEN, 16, "start", "Times as fast as the peer. A black tick is the floor."));
    for (int times = 1; times <= MOST; times *= 2) {
      lines.add(format("<path d='M%d %dV%d' stroke='#ccc'/>", x(times), TOP - 4, bottom));
      lines.add(text(x(times), TOP - 8, "middle", times + "×"));
    }
    int y = TOP;
    for (var bar : bars) {
      int end = x(bar.advantage);
      lines.add(text(LABELS_END, y + 11, "end", bar.name));
      lines.add(
          format(
              "<rect x='%d' y='%d' width='%d' height='13' fill='%s'/>",
              Math.min(end, EVEN),
              y,
              Math.abs(end - EVEN),
              bar.advantage < bar.floor ? "#e08a1e" : "#14858f"));
      lines.add(
          format("<path d='M%d %dv15' stroke='black' stroke-width='2'/>", x(bar.floor), y - 1));
      lines.add(
          text(Math.max(end, x(bar.floor)) + 6, y + 11, "start", format("%,.1f×", bar.advantage)));
      y += ROW;
    }
    return String.join("\n", lines) + "\n</svg>\n";
  }

  private static int x(double times) {
    double shown = Math.min(Math.max(times, LEAST), MOST);
    return EVEN + (int) Math.round(PER_DOUBLING * Math.log(shown) / Math.log(2));
  }

  private static String text(int x, int y, String anchor, String words) {
    return format("<text x='%d' y='%d' text-anchor='%s'>%s</text>", x, y, anchor, words);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
