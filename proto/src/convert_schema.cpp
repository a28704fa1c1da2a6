#include <utility>

#include "enums.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::proto {

static_assert(enum_to_proto<v1::ColumnType>(sim::ColumnType::item) == v1::ColumnType_MAX);

v1::Schema schema_of(const sim::State& state) {
  v1::Schema message;
  for (const sim::Table& table : state.tables) {
    v1::TableSchema& described = *message.add_tables();
    described.set_name(valid_utf8(table.schema().name));
    described.set_key_columns(static_cast<std::uint32_t>(table.schema().key_columns));
    for (const sim::ColumnSchema& column : table.schema().columns) {
      v1::ColumnSchema& out = *described.add_columns();
      out.set_name(valid_utf8(column.name));
      out.set_type(enum_to_proto<v1::ColumnType>(column.type));
    }
  }
  return message;
}

sim::Result<sim::State> from_proto(const v1::Schema& message) {
  constexpr int max_tables = 256;
  // This also bounds what one byte of a delta can make us allocate.
  constexpr int max_columns = 1024;

  if (message.tables_size() > max_tables)
    return sim::Error{"malformed schema: it has over " + std::to_string(max_tables) + " tables"};
  sim::State state;
  for (const v1::TableSchema& table : message.tables()) {
    const std::string about = "malformed schema: table " + sim::quote(table.name());
    if (table.columns_size() > max_columns)
      return sim::Error{about + " has over " + std::to_string(max_columns) + " columns"};
    if (table.key_columns() < 1 || std::cmp_greater(table.key_columns(), table.columns_size()))
      return sim::Error{about + " has no key, or one longer than its rows"};
    if (state.find(table.name()) != nullptr) return sim::Error{about + " stands twice"};

    sim::TableSchema schema{table.name(), table.key_columns(), {}};
    for (const v1::ColumnSchema& column : table.columns()) {
      const bool known = is_named(column.type(), v1::ColumnType_MAX);
      schema.columns.push_back({column.name(), known ? enum_from_proto<sim::ColumnType>(column.type())
                                                     : sim::ColumnType::integer});
    }
    state.tables.emplace_back(std::move(schema));
  }
  return state;
}

}  // namespace phalanx::proto
