#include "effects/contributors.hpp"

#include <algorithm>
#include <array>

#include "numbers/runs.hpp"

namespace phalanx::sim {
namespace {

using Contribution = std::pair<Row, UnitId>;

struct NewContributor {
  EffectUid uid = EffectUid::none;
  UnitId source = UnitId::none;
  std::int32_t order = 0;
  std::int32_t weight = 0;
};

std::pair<Row, Row> contributor_rows(const World& world, EffectUid uid) {
  return world.contributors.table().find_rows(std::array{number(uid)});
}

std::int32_t one_more(std::int32_t weight) { return weight < Fixed::max_raw ? weight + 1 : weight; }

/// `applications` are all to one instance, and none is by its first contributor.
void add_others(Combat& combat, std::span<const Contribution> applications, List<NewContributor>& added) {
  ContributorTable& table = combat.contributors;
  const EffectUid uid = combat.drafts.all[applications.front().first].uid;
  const auto [first, last] = contributor_rows(combat, uid);

  Map<UnitId, std::int32_t> gains(combat.pool);
  for (const Contribution& application : applications) ++gains[application.second];
  for (Row row = first; row < last; ++row) {
    const auto gain = gains.find(table.source[row]);
    if (gain == gains.end()) continue;
    for (; gain->second > 0; --gain->second) table.weight.set(row, one_more(table.weight[row]));
  }
  auto order = static_cast<std::int32_t>(last - first);
  for (const Contribution& application : applications) {
    const std::int32_t weight = std::exchange(gains[application.second], 0);
    if (weight > 0) added.push_back({uid, application.second, ++order, weight});
  }
}

void insert_contributors(World& world, const List<NewContributor>& added) {
  ContributorTable& table = world.contributors;
  List<Row> places(world.pool);
  places.reserve(added.size());
  for (const NewContributor& contributor : added) {
    places.push_back(contributor_rows(world, contributor.uid).second + static_cast<Row>(places.size()));
  }
  table.table().insert(places);
  for (std::size_t i = 0; i < added.size(); ++i) {
    table.uid.set(places[i], added[i].uid);
    table.order.set(places[i], added[i].order);
    table.source.set(places[i], added[i].source);
    table.weight.set(places[i], added[i].weight);
  }
}

}  // namespace

void split_credit(const World& world, const Action& action, Fixed amount, List<Share>& shares) {
  shares.clear();
  shares.push_back({action.by.credited, amount});
  const Row instance = action.by.instance.row;
  if (!action.shared || instance == no_row || world.contributors.rows() == 0) return;

  const auto [first, last] = contributor_rows(world, world.effects.uid[instance]);
  if (!world.spend(last - first)) return;
  shares[0].source = world.effects.source[instance];
  std::int64_t total = world.effects.weight[instance];
  for (Row row = first; row < last; ++row) total += world.contributors.weight[row];
  for (Row row = first; row < last; ++row) {
    const Fixed share = Fixed::thousandths(amount.wide() * world.contributors.weight[row] / total);
    shares.push_back({world.contributors.source[row], share});
    shares[0].amount -= share;
  }
}

void commit_contributions(Combat& combat) {
  std::vector<InstanceDraft>& drafts = combat.drafts.all;
  List<Contribution> others(combat.pool);
  for (const auto& [position, source] : combat.drafts.contributions) {
    InstanceDraft& draft = drafts[position];
    if (source != draft.source) {
      others.emplace_back(position, source);
    } else if (draft.row == no_row) {
      ++draft.weight;
    } else {
      combat.effects.weight.set(draft.row, one_more(combat.effects.weight[draft.row]));
    }
  }

  sort_stably_by(combat.pool, others, [&](const Contribution& other) { return drafts[other.first].uid; });
  List<NewContributor> added(combat.pool);
  for_each_run(others, &Contribution::first,
               [&](std::span<const Contribution> run) { add_others(combat, run, added); });
  insert_contributors(combat, added);
}

void drop_contributors(World& world, std::span<const Row> instances) {
  if (world.contributors.rows() == 0) return;
  List<Row> rows(world.pool);
  for (const Row instance : instances) {
    const auto [first, last] = contributor_rows(world, world.effects.uid[instance]);
    for (Row row = first; row < last; ++row) rows.push_back(row);
  }
  std::ranges::sort(rows);
  world.contributors.table().erase(rows);
}

}  // namespace phalanx::sim
