#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "schema/outline.hpp"
#include "schema/probe.hpp"

namespace phalanx::content::schema {
namespace {

using sim::Node;

/// A game's reader may nest a table within itself without end. Below this depth any value will do.
constexpr int max_site_depth = 12;

Node filler_text() { return Node::make_text(std::string(filler)); }

Node table_with(Node table, std::string_view key, Node value) {
  table.set(std::string(key), std::move(value));
  return table;
}

/// Merging drops a table that is empty.
Node filler_table() { return table_with(Node::make_table(), filler, Node::make_table()); }

Site member_site(const Site& site, const Node& table, const std::string& key, std::string path) {
  const auto file_with = [outer = site.file_with, table, key](Node value) {
    return outer(table_with(table, key, std::move(value)));
  };
  return {file_with, key, std::move(path), false, site.depth + 1};
}

Site entry_site(const Site& site) {
  const auto file_with = [outer = site.file_with](Node value) {
    Node list = Node::make_list();
    list.children.push_back(std::move(value));
    return outer(std::move(list));
  };
  return {file_with, "", site.path, true, site.depth + 1};
}

std::string path_of(const std::string& table, const std::string& key) {
  return table == Outline::file ? key : table + "." + key;
}

/// The form that a value of this kind has, of those that were asked for.
ValueOutline forms_for(Node::Kind kind, const ValueOutline& forms) {
  switch (kind) {
    case Node::Kind::flag: return {.flag = forms.flag};
    case Node::Kind::integer:
    case Node::Kind::decimal: return {.number = forms.number};
    case Node::Kind::text: return {.text = forms.text};
    case Node::Kind::list: return {.pair = forms.pair};
    default: return {};
  }
}

ValueOutline any_value_of(Node::Kind kind) {
  switch (kind) {
    case Node::Kind::flag: return {.flag = true};
    case Node::Kind::integer: return {.number = Range{.is_whole = true}};
    case Node::Kind::decimal: return {.number = Range{}};
    case Node::Kind::text: return {.text = TextForm{.is_open = true}};
    case Node::Kind::list: return {.entry = {ValueOutline{}}};
    default: return {.member = {ValueOutline{}}};
  }
}

/// Values that may each make the reader of their table ask for other keys.
std::vector<Node> samples_of(const ValueOutline& value) {
  if (value.flag) return {Node::make_flag(true), Node::make_flag(false)};
  if (!value.text && !value.entry.empty()) return samples_of(value.entry.front());
  std::vector<Node> samples{value.number ? Node::make_integer(1) : filler_text()};
  if (!value.text) return samples;
  // The words of open text are mostly examples, but a key that also takes a name has few, which are real.
  if (value.text->is_open && value.text->kinds.empty()) return samples;
  for (const std::string& word : value.text->words) samples.push_back(Node::make_text(word));
  return samples;
}

class Explorer {
 public:
  explicit Explorer(const sim::Registry& registry) : registry_(&registry) {}

  Outline explore_file() && {
    explore_table({.file_with = [](Node file) { return file; }}, Node::make_table(),
                  std::string(Outline::file));
    return std::move(outline_);
  }

 private:
  /// One table beside one of its verbs, or with none.
  struct Search {
    const Site* site;
    std::string name;
    std::string verb;
    TableOutline* table;
    /// Every key that was asked for, and for those still to be explored a table in which that happened.
    Words found;
    std::deque<std::pair<std::string, Node>> waiting;
  };

  Observation look(const Site& site, Node value) {
    return probe(site, std::move(value), *registry_, outline_.names);
  }

  ValueOutline explore_value(const Site& site) {
    if (site.depth > max_site_depth) return {};
    const Observation first = look(site, filler_text());
    if (first.wants_list) return {.entry = {explore_value(entry_site(site))}};
    if (!first.was_inspected) {
      ValueOutline value = first.forms;
      if (first.wants_table || first.wants_members)
        value.add(explore_as_table(site, look(site, filler_table())));
      return value;
    }
    ValueOutline value;
    for (const Node& sample : {filler_text(), Node::make_flag(true), Node::make_integer(1),
                               Node::make_decimal(1500), Node::make_list(), filler_table()})
      value.add(explore_kind(site, sample));
    return value;
  }

  /// For a reader that goes by the kind of value. One that asks for no form takes any that it does not fault.
  ValueOutline explore_kind(const Site& site, const Node& sample) {
    const Observation seen = look(site, sample);
    if (sample.kind == Node::Kind::list && seen.wants_list)
      return {.entry = {explore_value(entry_site(site))}};
    if (sample.kind == Node::Kind::table && (seen.wants_table || seen.wants_members))
      return explore_as_table(site, seen);
    if (ValueOutline asked = forms_for(sample.kind, seen.forms); !asked.is_unknown()) return asked;
    const bool is_read = seen.was_inspected && !seen.wants_list && !seen.wants_table;
    return is_read && !seen.has_error ? any_value_of(sample.kind) : ValueOutline{};
  }

  ValueOutline explore_as_table(const Site& site, const Observation& seen) {
    if (!seen.wants_table)
      return {
          .member = {explore_value(member_site(site, Node::make_table(), std::string(filler), site.path))}};
    const std::string name = seen.shared_name.empty() ? site.path : seen.shared_name;
    if (!outline_.tables.contains(name) && !explore_kinds(site, seen, name))
      explore_table(site, filler_table(), name);
    return {.tables = {name}};
  }

  /// False unless the reader asks only for one choice, such as a component's `kind`, before all else.
  bool explore_kinds(const Site& site, const Observation& seen, const std::string& name) {
    if (seen.is_closed || seen.keys.size() != 1) return false;
    const auto& [key, asked] = *seen.keys.begin();
    const ValueOutline value = explore_value(member_site(site, Node::make_table(), key, path_of(name, key)));
    if (!value.text || value.text->is_open) return false;
    TableOutline& table = outline_.tables[name];
    table.kind_key = key;
    table.keys[key] = {{{asked.help, {}}}, value};
    for (const std::string& kind : value.text->words) {
      const std::string& inner = table.kinds[kind] = path_of(name, kind);
      outline_.tables[inner].kind_key = key;
      explore_table(site, table_with(Node::make_table(), key, Node::make_text(kind)), inner);
      outline_.tables[inner].keys[key].value = {.text = TextForm{.words = {kind}}};
    }
    return true;
  }

  void explore_table(const Site& site, const Node& base, const std::string& name) {
    TableOutline& table = outline_.tables[name];
    const Observation seen = look(site, base);
    table.help = seen.help;
    for (const auto& [key, asked] : seen.keys) {
      if (asked.is_verb) table.verbs[key];
      // A definition or a setting may get its other keys from `extends`, a map or another file.
      const bool must_be_whole = site.is_in_list || !seen.shared_name.empty();
      if (asked.is_required && must_be_whole) table.required.insert(key);
    }
    table.is_closed = seen.is_closed;
    if (table.verbs.empty()) explore_keys({&site, name, "", &table}, base);
    for (auto& [verb, beside] : table.verbs)
      beside = explore_keys({&site, name, verb, &table}, table_with(base, verb, filler_text()));
  }

  Words explore_keys(Search search, const Node& base) {
    note_keys(search, base);
    while (!search.waiting.empty()) {
      const auto [key, context] = std::move(search.waiting.front());
      search.waiting.pop_front();
      if (key == search.table->kind_key) continue;
      const ValueOutline value = explore_key(search, key, context);
      search.table->keys[key].value.add(value);
      for (const Node& sample : samples_of(value)) note_keys(search, table_with(context, key, sample));
    }
    return std::move(search.found);
  }

  ValueOutline explore_key(const Search& search, const std::string& key, const Node& context) {
    const bool is_by_verb = !search.verb.empty() && search.verb != key;
    const std::string path = path_of(is_by_verb ? path_of(search.name, search.verb) : search.name, key);
    ValueOutline value = explore_value(member_site(*search.site, context, key, path));
    // Some keys are read only beside another, as a zone's `at` is beside its `radius`.
    for (auto other = search.found.begin(); value.is_unknown() && other != search.found.end(); ++other) {
      if (*other == key || context.find(*other) != nullptr) continue;
      value = explore_value(member_site(*search.site, table_with(context, *other, filler_text()), key, path));
    }
    return value;
  }

  void note_keys(Search& search, const Node& context) {
    TableOutline& table = *search.table;
    const Observation seen = look(*search.site, context);
    table.is_closed = table.is_closed || seen.is_closed;
    if (seen.is_closed) {
      std::erase_if(table.required, [&](const std::string& key) {
        const auto asked = seen.keys.find(key);
        return asked == seen.keys.end() || !asked->second.is_required;
      });
    }
    for (const auto& [key, asked] : seen.keys) {
      if (table.verbs.contains(key) && key != search.verb) continue;
      if (!asked.help.empty()) table.keys[key].help[asked.help].insert(search.verb);
      if (search.found.insert(key).second) search.waiting.emplace_back(key, context);
    }
  }

  const sim::Registry* registry_;
  Outline outline_;
};

}  // namespace

Outline explore(const sim::Registry& registry) { return Explorer(registry).explore_file(); }

}  // namespace phalanx::content::schema
