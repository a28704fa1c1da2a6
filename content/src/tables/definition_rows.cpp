#include "tables/definition_rows.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "extends.hpp"
#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/rules.hpp"
#include "tables/cell_value.hpp"
#include "tables/headings.hpp"
#include "text.hpp"

namespace phalanx::content {
namespace {

using sim::Node;

/// The rules and a section stand above each definition.
constexpr std::size_t max_definition_depth = sim::limits::max_document_depth - 2;

/// The filters on events take a name or a list, and TOML files give them one name without brackets. A key
/// that is missing here means the same in either form, and only hashes differently.
constexpr std::array<std::string_view, 5> keys_with_lone_names{"on", "until", "cause", "type", "reason"};

constexpr KeyType number_key{.is_free = false, .flag = false};
constexpr KeyType name_key{.is_free = false, .number = false, .flag = false};

struct KeyColumn {
  KeyPath path;
  std::size_t position = 0;
  bool is_attribute = false;
};

struct FilledCell {
  const KeyColumn* column;
  TableCell cell;
};

std::size_t depth_below(const Node& node) {
  std::size_t depth = 0;
  for (const Node& child : node.children) depth = std::max(depth, depth_below(child) + 1);
  return depth;
}

KeyColumn key_column(const Table& table, std::size_t position, const AttributeNames& attributes) {
  const std::string& heading = table.header.cells.at(position);
  KeyColumn column{key_path_of(heading), position};
  const auto attribute = table.kind == "unit" ? attributes.under_heading(heading) : std::nullopt;
  // An alias such as `Target` must not hide the key of that name.
  if (attribute &&
      (*attribute == heading || std::ranges::count(sim::reserved_words(), fold_case(heading)) == 0))
    return {{*attribute}, position, true};
  return column;
}

/// The columns with keys, in the order of those keys.
std::vector<KeyColumn> key_columns(const Table& table, const AttributeNames& attributes,
                                   sim::Diagnostics& diagnostics) {
  std::map<KeyPath, KeyColumn> by_path;
  for (const auto& [position, heading] : table.header.cells) {
    const KeyColumn column = key_column(table, position, attributes);
    if (position == table.name_column || (!table.headings.contains(position) && !column.is_attribute))
      continue;
    const sim::Origin origin = table.at(table.header.number, position);
    if (heading.size() > sim::limits::max_name_bytes || column.path.size() > max_definition_depth) {
      diagnostics.error(origin, "a heading may have " + std::to_string(sim::limits::max_name_bytes) +
                                    " bytes and " + std::to_string(max_definition_depth) + " parts");
    } else if (column.path.empty()) {
      diagnostics.error(origin, "a dot in a heading needs a key on each side");
    } else if (const auto [first, is_new] = by_path.emplace(column.path, column); !is_new) {
      diagnostics.error(origin, "stands twice in the header, at " + column_letters(first->second.position) +
                                    " and " + column_letters(position));
    }
  }
  std::vector<KeyColumn> columns;
  columns.reserve(by_path.size());
  for (auto& [path, column] : by_path) columns.push_back(std::move(column));
  return columns;
}

class RowReader {
 public:
  RowReader(const Table& table, std::vector<KeyColumn> columns, KeyTypes& types, Repeats& repeats,
            sim::Diagnostics& diagnostics)
      : table_(&table),
        columns_(std::move(columns)),
        types_(&types),
        repeats_(&repeats),
        diagnostics_(&diagnostics) {
    for (const KeyColumn& column : columns_) by_position_[column.position] = &column;
  }

  /// False at the limit on shapes, after which no row can be read.
  bool read(const SheetRow& row, Node& definition) {
    std::vector<FilledCell> cells;
    for (const auto& [position, text] : row.cells) {
      if (const auto column = by_position_.find(position); column != by_position_.end())
        cells.push_back({column->second, table_->cell(row, position)});
    }
    std::ranges::sort(cells, {}, &FilledCell::column);
    for (std::span<const FilledCell> rest = cells; !rest.empty();) {
      const std::span<const FilledCell> group = take_group(rest, 0);
      const std::size_t errors_before = diagnostics_->errors();
      Node member = nest(group, 1);
      member.key = std::get<std::string>(group.front().column->path.front());
      if (!read_member(member, *group.front().column)) return false;
      if (depth_below(member) >= max_definition_depth) {
        diagnostics_->error(member.origin, "values are nested more than " +
                                               std::to_string(sim::limits::max_document_depth) + " deep");
      }
      if (diagnostics_->errors() == errors_before) definition.children.push_back(std::move(member));
    }
    return true;
  }

 private:
  /// Takes the cells at the front whose headings agree in the step at this depth.
  static std::span<const FilledCell> take_group(std::span<const FilledCell>& cells, std::size_t depth) {
    const KeyStep& step = cells.front().column->path[depth];
    const auto end =
        std::ranges::find_if(cells, [&](const FilledCell& each) { return each.column->path[depth] != step; });
    const std::span<const FilledCell> group(cells.begin(), end);
    cells = cells.subspan(group.size());
    return group;
  }

  /// The tables and lists that the headings spell from this depth on, with a text node for each cell.
  [[nodiscard]] Node nest(std::span<const FilledCell> cells, std::size_t depth) const {
    const FilledCell& first = cells.front();
    const FilledCell& last = cells.back();
    const bool is_whole = first.column->path.size() == depth;
    // Paths are in order, so a whole value or a numbered entry comes first, and a key last.
    if (is_whole ? cells.size() > 1 : first.column->path[depth].index() != last.column->path[depth].index()) {
      diagnostics_->error(last.cell.origin,
                          "cannot be filled in the same row as " + sim::quote(first.cell.origin.column));
    }
    if (is_whole) return Node::make_text(first.cell.text, first.cell.origin);
    const bool is_list = std::holds_alternative<std::size_t>(first.column->path[depth]);
    Node node = is_list ? Node::make_list(first.cell.origin) : Node::make_table(first.cell.origin);
    while (!cells.empty()) {
      const std::span<const FilledCell> group = take_group(cells, depth);
      Node& child = node.children.emplace_back(nest(group, depth + 1));
      if (const auto* key = std::get_if<std::string>(&group.front().column->path[depth])) child.key = *key;
    }
    return node;
  }

  bool read_member(Node& member, const KeyColumn& column) {
    if (column.is_attribute || member.key == "extends" || member.key == "meta") {
      KeyType type = member.key == "meta" ? KeyType{} : name_key;
      if (column.is_attribute) type = number_key;
      for (Node* leaf : leaves_of(member)) read_leaf(*leaf, type);
      return true;
    }
    if (member.kind != Node::Kind::list) return read_by_type(member, column);
    // Entries are typed one at a time, since their combinations are many.
    for (Node& entry : member.children) {
      Node alone{.kind = Node::Kind::list, .key = member.key, .origin = member.origin};
      alone.children.push_back(std::move(entry));
      if (!read_by_type(alone, column)) return false;
      entry = std::move(alone.children.front());
    }
    return true;
  }

  bool read_by_type(Node& member, const KeyColumn& column) {
    const std::vector<KeyType>* types = types_->of(table_->kind, member);
    if (types == nullptr) {
      diagnostics_->error(member.origin, "the tables fill more than " +
                                             std::to_string(limits::max_table_shapes) +
                                             " different keys and combinations of nested keys");
      return false;
    }
    if (member.kind == Node::Kind::text && types->front().is_unknown) {
      read_unknown(member, column);
      return true;
    }
    for (auto type = types->begin(); Node * leaf : leaves_of(member)) read_leaf(*leaf, *type++);
    return true;
  }

  /// The simulation has the last word on the key, which could be an attribute of the rules that a patch is
  /// for.
  void read_unknown(Node& member, const KeyColumn& column) {
    auto& mark = marks_[&column];
    if (!mark) mark = repeats_->mark_column(*table_->file);
    sim::Diagnostics unheard;
    const TableCell cell{
        member.text, {mark, member.origin.line, member.origin.column}, table_->delimiter != ','};
    replace(member, read_cell_value(cell, {}, unheard).value_or(Node::make_text(cell.text, cell.origin)));
  }

  void read_leaf(Node& leaf, KeyType type) const {
    if (std::ranges::count(keys_with_lone_names, leaf.key) > 0) type.list = false;
    const TableCell cell{leaf.text, leaf.origin, table_->delimiter != ','};
    if (std::optional<Node> value = read_cell_value(cell, type, *diagnostics_))
      replace(leaf, std::move(*value));
  }

  static void replace(Node& leaf, Node value) {
    value.key = std::move(leaf.key);
    leaf = std::move(value);
  }

  const Table* table_;
  std::vector<KeyColumn> columns_;
  std::map<std::size_t, const KeyColumn*> by_position_;
  std::map<const KeyColumn*, Repeats::Mark> marks_;
  KeyTypes* types_;
  Repeats* repeats_;
  sim::Diagnostics* diagnostics_;
};

std::set<std::string> defined_names(std::span<const Source> sources) {
  std::set<std::string> names;
  for (const Source& source : sources) {
    for (const std::string_view kind : definition_kinds) {
      const Node* section = source.document.find(kind);
      if (section == nullptr) continue;
      for (const Node& definition : section->children) names.insert(definition.key);
    }
  }
  return names;
}

}  // namespace

void read_definition_rows(std::span<Source> sources, const AttributeNames& attributes, Repeats& repeats,
                          sim::Diagnostics& diagnostics) {
  const auto has_keys = [](const Source& source) { return source.table && !source.has_fixed_columns(); };
  if (std::ranges::none_of(sources, has_keys)) return;
  const std::set<std::string> names = defined_names(sources);
  KeyTypes types;
  for (Source& source : sources) {
    if (!has_keys(source)) continue;
    const Table& table = *source.table;
    const auto is_next_name = [&](const SheetRow& row, std::size_t column, const std::string& text) {
      return column != table.name_column && names.contains(row.cells.at(column)) && names.contains(text);
    };
    warn_of_spills(table, is_next_name, diagnostics);
    RowReader reader(table, key_columns(table, attributes, diagnostics), types, repeats, diagnostics);
    Node& section = *source.document.find(table.kind);
    for (const SheetRow& row : table.rows) {
      if (!reader.read(row, *section.find(table.name_of(row)))) return;
    }
  }
}

}  // namespace phalanx::content
