package dev.suvanto.codec.binary;

import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a value by its schema alone, as scalars, lists, {@link Fields} and {@link Pairs}. */
final class Untyped {
  private static final String SUBTYPE = "@type";

  record Fields(Map<String, @Nullable Object> values) {}

  /**
   * A map's entries.
   *
   * @param named whether every key is a scalar or an enum constant, so that text can stand for it
   */
  record Pairs(List<Map.Entry<@Nullable Object, @Nullable Object>> entries, boolean named) {}

  private Untyped() {}

  static @Nullable Object read(Schema schema, Form form, Wire.In in) {
    if (form instanceof Scalar scalar) {
      return scalar.read(in);
    } else if (form instanceof Form.OrNull nullable) {
      return in.readFlag() ? read(schema, nullable.value(), in) : null;
    } else if (form instanceof Form.Maybe maybe) {
      return in.readFlag() ? read(schema, maybe.value(), in) : null;
    } else if (form instanceof Form.ListOf list) {
      return list(schema, list, in);
    } else if (form instanceof Form.MapOf map) {
      return map(schema, map, in);
    }
    Schema.Definition definition = schema.definition((Form.Defined) form);
    if (definition instanceof Schema.Enumeration enumeration) {
      return enumeration.constants().get(in.readIndex(enumeration.constants().size()));
    }
    var values = new LinkedHashMap<String, @Nullable Object>();
    if (definition instanceof Schema.Choice choice) {
      Schema.Member subtype = choice.subtypes().get(in.readIndex(choice.subtypes().size()));
      values.put(SUBTYPE, subtype.name());
      definition = schema.definition((Form.Defined) subtype.form());
      if (definition instanceof Schema.Enumeration) {
        values.put("value", read(schema, subtype.form(), in));
        return new Fields(values);
      }
    }
    in.enter();
    for (Schema.Member field : ((Schema.Struct) definition).fields()) {
      values.put(field.name(), read(schema, field.form(), in));
    }
    in.leave();
    return new Fields(values);
  }

  private static Object list(Schema schema, Form.ListOf form, Wire.In in) {
    in.enter();
    int size = in.readCount().size();
    var elements = new ArrayList<@Nullable Object>();
    for (int i = 0; i < size; i++) {
      elements.add(read(schema, form.element(), in));
    }
    in.leave();
    return elements;
  }

  private static Pairs map(Schema schema, Form.MapOf form, Wire.In in) {
    in.enter();
    int size = in.readCount().size();
    var entries = new ArrayList<Map.Entry<@Nullable Object, @Nullable Object>>();
    boolean named = isName(schema, form.key());
    for (int i = 0; i < size; i++) {
      Object key = read(schema, form.key(), in);
      named &= key != null;
      entries.add(new SimpleImmutableEntry<>(key, read(schema, form.value(), in)));
    }
    in.leave();
    return new Pairs(entries, named);
  }

  private static boolean isName(Schema schema, Form key) {
    Form form = key instanceof Form.OrNull nullable ? nullable.value() : key;
    return form instanceof Form.Defined defined
        ? schema.definition(defined) instanceof Schema.Enumeration
        : form instanceof Scalar scalar && !scalar.type().isArray();
  }
}
