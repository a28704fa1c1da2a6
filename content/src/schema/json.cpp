#include "schema/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "phalanx/sim/rules.hpp"

namespace phalanx::content::schema {
namespace {

using SchemaJson = nlohmann::ordered_json;

/// A game's keys and kinds may have characters that a reference cannot.
std::string definition_name(std::string_view name) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
  std::string safe;
  for (const char letter : name) {
    const bool is_plain = plain.find(letter) != std::string_view::npos;
    safe += is_plain ? std::string(1, letter) : "-" + std::to_string(static_cast<std::uint8_t>(letter));
  }
  return safe;
}

SchemaJson reference_to(std::string_view name) {
  return {{"$ref", "#/definitions/" + definition_name(name)}};
}

SchemaJson number_schema(const Range& range) {
  SchemaJson schema{{"type", range.is_whole ? "integer" : "number"}};
  if (range.least != range.most) schema.update({{"minimum", range.least}, {"maximum", range.most}});
  return schema;
}

std::string help_of(const KeyOutline& key) {
  if (key.help.size() == 1) return key.help.begin()->first;
  std::string text;
  for (const auto& [sentence, verbs] : key.help) {
    if (!text.empty()) text += "\n\n";
    const std::size_t start = text.size();
    for (const std::string& verb : verbs) {
      if (!verb.empty()) text.append(text.size() == start ? "With `" : ", `").append(verb).append("`");
    }
    text.append(text.size() == start ? "" : ": ").append(sentence);
  }
  return text;
}

/// This is a plain `anyOf`, arranged so that Taplo makes the most of it.
void add_alternatives(SchemaJson& schema, std::vector<SchemaJson> forms) {
  const auto is_list = [](const SchemaJson& form) { return form.contains("items"); };
  // It marks the whole of a value that fits no alternative, so a list's tables are judged apart from them.
  if (const auto list = std::ranges::find_if(forms, is_list);
      std::ranges::count_if(forms, is_list) == 1 && (*list)["items"].contains("$ref")) {
    schema["items"] = (*list)["items"];
    list->erase("items");
  }
  // It completes a key with the help of an alternative, and on hover shows that beside the help of the whole.
  const auto plain =
      std::ranges::find_if(forms, [](const SchemaJson& form) { return !form.contains("$ref"); });
  if (schema.contains("description") && plain != forms.end()) {
    (*plain)["description"] = schema["description"];
    schema["x-taplo"]["docs"]["main"] = "";
  }
  schema["anyOf"] = std::move(forms);
}

/// Editors complete only from the keywords of draft 4, so the later `propertyNames` does no more than narrow.
class SchemaWriter {
 public:
  SchemaWriter(const Outline& outline, const Words* own_attributes)
      : outline_(&outline), own_attributes_(own_attributes) {}

  [[nodiscard]] SchemaJson whole() const {
    SchemaJson schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                      {"title", "A Phalanx scenario or file of rules"}};
    SchemaJson definitions = SchemaJson::object();
    for (const auto& [name, table] : outline_->tables) {
      if (name == Outline::file) {
        schema.update(table_schema(table));
      } else {
        definitions[definition_name(name)] = table_schema(table);
      }
    }
    for (const auto& [kind, names] : outline_->names) {
      if (!names.empty())
        definitions[definition_name(kind + "-name")] = {{"type", "string"}, {"enum", names}};
    }
    schema["definitions"] = std::move(definitions);
    return schema;
  }

 private:
  void add_text_forms(const TextForm& text, std::vector<SchemaJson>& forms) const {
    if (!text.words.empty()) forms.push_back({{"type", "string"}, {"enum", text.words}});
    for (const std::string& kind : text.kinds) {
      if (!outline_->names.at(kind).empty()) forms.push_back(reference_to(kind + "-name"));
    }
    // Editors complete an `enum`, and any string beside it lets a file use a name that is newer than the
    // schema.
    if (text.is_open || text.words.empty()) forms.push_back({{"type", "string"}});
  }

  [[nodiscard]] std::vector<SchemaJson> forms_of(const ValueOutline& value) const {
    std::vector<SchemaJson> forms;
    if (value.flag) forms.push_back({{"type", "boolean"}});
    if (value.number) forms.push_back(number_schema(*value.number));
    if (value.text) add_text_forms(*value.text, forms);
    if (value.pair)
      forms.push_back(
          {{"type", "array"}, {"items", number_schema(*value.pair)}, {"minItems", 2}, {"maxItems", 2}});
    for (const std::string& table : value.tables) forms.push_back(reference_to(table));
    for (const ValueOutline& member : value.member)
      forms.push_back({{"type", "object"}, {"additionalProperties", value_schema(member, "")}});
    for (const ValueOutline& entry : value.entry) {
      if (entry.is_unknown()) return {};
      forms.push_back({{"type", "array"}, {"items", value_schema(entry, "")}});
      std::ranges::move(forms_of(entry), std::back_inserter(forms));
    }
    return forms;
  }

  [[nodiscard]] SchemaJson value_schema(const ValueOutline& value, const std::string& help) const {
    std::vector<SchemaJson> forms = forms_of(value);
    SchemaJson schema = SchemaJson::object();
    if (!help.empty()) schema["description"] = help;
    if (forms.size() == 1 && (help.empty() || !forms.front().contains("$ref"))) {
      schema.update(forms.front());
    } else if (forms.size() == 1) {
      // Whatever stands beside a reference is ignored.
      schema = table_schema(outline_->tables.at(*value.tables.begin()));
      schema["description"] = help;
    } else if (!forms.empty()) {
      add_alternatives(schema, std::move(forms));
    }
    return schema;
  }

  [[nodiscard]] std::map<std::string, KeyOutline, std::less<>> keys_of(const TableOutline& table) const {
    std::map<std::string, KeyOutline, std::less<>> keys = table.keys;
    const auto attribute = keys.extract(std::string(any_attribute));
    if (attribute.empty()) return keys;
    if (own_attributes_ == nullptr) {
      // A game's attribute may have the name of any key that is not reserved.
      for (auto& [name, key] : keys) {
        if (std::ranges::count(sim::reserved_words(), name) == 0) key.value.add(attribute.mapped().value);
      }
      return keys;
    }
    for (const std::string& name : *own_attributes_) {
      const auto [key, is_new] = keys.emplace(name, attribute.mapped());
      if (!is_new) key->second.value.add(attribute.mapped().value);
    }
    return keys;
  }

  [[nodiscard]] SchemaJson table_schema(const TableOutline& table) const {
    SchemaJson schema{{"type", "object"}};
    if (!table.help.empty()) schema["description"] = table.help;
    // The key that names the kind is described here too, since Tombi offers only kinds that the table already
    // fits.
    for (const auto& [kind, name] : table.kinds) schema["anyOf"].push_back(reference_to(name));
    SchemaJson& properties = schema["properties"] = SchemaJson::object();
    for (const auto& [name, key] : keys_of(table))
      properties[name] =
          value_schema(key.value, name == table.kind_key && !table.help.empty() ? table.help : help_of(key));
    if (!table.required.empty()) schema["required"] = table.required;
    const auto attribute = table.keys.find(any_attribute);
    if (attribute != table.keys.end() && own_attributes_ == nullptr) {
      schema["additionalProperties"] = value_schema(attribute->second.value, "");
    } else {
      schema["additionalProperties"] = !table.is_closed;
    }
    for (const auto& [verb, beside] : table.verbs) {
      if (table.is_closed && !beside.contains(any_attribute))
        schema["dependencies"][verb]["propertyNames"]["enum"] = beside;
    }
    return schema;
  }

  const Outline* outline_;
  const Words* own_attributes_;
};

}  // namespace

std::string to_json_schema(const Outline& outline, const Words* own_attributes) {
  return SchemaWriter(outline, own_attributes)
             .whole()
             .dump(1, '\t', false, SchemaJson::error_handler_t::replace) +
         '\n';
}

}  // namespace phalanx::content::schema
