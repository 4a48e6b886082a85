package dev.suvanto.actors.group;

/** The partition with this index of each topic in a {@link TaskSet}. */
public record TaskId(String set, int index) {
  @Override
  public String toString() {
    return set + "/" + index;
  }
}
