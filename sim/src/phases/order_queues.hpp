#pragma once

#include <span>

#include "phases/intents.hpp"

// The orders that wait behind the one that a unit is carrying out, and the attack-move, which outlasts the
// fights on its way.

namespace phalanx::sim {

struct QueuedOrder {
  CommandKind kind = CommandKind::stop;
  UnitId target = UnitId::none;
  std::int32_t subject = 0;
  Point point;
  OrderStage stage = OrderStage::waiting;

  friend bool operator==(const QueuedOrder&, const QueuedOrder&) = default;
};

/// The queues that one round's commands change. They are written together, since each would shift the whole
/// table.
class QueueEdits {
 public:
  explicit QueueEdits(World& world)
      : world_(&world), leaving_(world.pool), coming_(world.pool), orders_(world.pool) {}

  [[nodiscard]] List<QueuedOrder> read(UnitId unit) const;
  /// Units must come in ascending order.
  void write(UnitId unit, std::span<const QueuedOrder> queue);
  void commit();

 private:
  struct NewRow {
    UnitId unit = UnitId::none;
    std::int32_t position = 0;
    QueuedOrder order;
  };

  World* world_;
  List<Row> leaving_;
  List<Row> coming_;
  List<NewRow> orders_;
};

/// Whether a unit has done what it was last told, apart from its queue.
bool is_idle(const World& world, Row unit);

/// The row of `orders` with a unit's first, or `no_row`.
Row first_queued(const World& world, Row unit);

/// Drops the attack-moves that have arrived, and lists the queued commands whose time has come.
void start_queued_orders(World& world, UnitCommands& commands);

/// Has each unit on an attack-move fight while an enemy is in sight, and otherwise walk on.
void steer_attack_moves(Combat& combat);

}  // namespace phalanx::sim
