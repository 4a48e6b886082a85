package dev.suvanto.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class ChartTest {
  @Test
  void eachDoublingAddsTheSameWidthAndAMissedFloorStandsOut() throws Exception {
    var svg =
        Chart.of(
            List.of(
                new Chart.Bar("a", 2, 1), new Chart.Bar("b", 4, 5), new Chart.Bar("c", 3_000, 30)));

    var bars =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(svg)))
            .getElementsByTagName("rect");

    assertThat(
            IntStream.of(1, 2, 3)
                .mapToObj(i -> (Element) bars.item(i))
                .map(bar -> bar.getAttribute("width") + " " + bar.getAttribute("fill")))
        .containsExactly("90 #14858f", "180 #e08a1e", "450 #14858f");
    assertThat(svg).contains("3,000.0×");
  }
}
