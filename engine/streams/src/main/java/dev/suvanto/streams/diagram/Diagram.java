package dev.suvanto.streams.diagram;

/**
 * A pipeline's steps and stores, drawn.
 *
 * @param text a line for each step, with its inputs and stores
 * @param mermaid the source of a Mermaid flowchart
 */
public record Diagram(String text, String mermaid) {
  @Override
  public String toString() {
    return text;
  }
}
