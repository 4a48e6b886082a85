package dev.suvanto.engine.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Change;
import dev.suvanto.TableView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A subscriber that keeps a copy of the table, and fails on a gap or a repeat. */
final class Mirror implements Consumer<Change<String, String>> {
  final Map<String, String> content = new TreeMap<>();
  final List<String> heard = new ArrayList<>();

  static Map<String, String> contentOf(TableView<String, String> table) {
    var content = new LinkedHashMap<String, String>();
    table.scan().forEach(entry -> assertThat(content.put(entry.key(), entry.value())).isNull());
    assertThat(table.size()).isEqualTo(content.size());
    assertThat(List.copyOf(content.keySet())).isSorted();
    return content;
  }

  @Override
  public void accept(Change<String, String> change) {
    assertThat(change.oldValue()).isEqualTo(Optional.ofNullable(content.remove(change.key())));
    change.newValue().ifPresent(value -> content.put(change.key(), value));
    heard.add(change.key() + "=" + change.newValue().orElse("∅"));
  }
}
