package dev.suvanto.streams;

import java.util.ArrayList;
import java.util.List;

/** An aggregate that is changed in place. */
record Letters(List<String> all) {
  static Letters empty() {
    return new Letters(new ArrayList<>());
  }

  Letters add(String letter) {
    all.add(letter);
    return this;
  }

  Letters addAll(Letters other) {
    all.addAll(other.all);
    return this;
  }

  @Override
  public String toString() {
    return String.join("", all);
  }
}
