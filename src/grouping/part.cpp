// A part is halved into its groups. Blocks of nearby groups then exchange rows, for many rounds,
// with new blocks and less heat in each.

#include "grouping/part.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "grouping/halving.h"

namespace leakbound {
namespace {

constexpr double kFirstHeat = 0.15;

void improve_groups(const GroupingPart& part, std::vector<GroupRows>& groups, unsigned threads,
                    SearchRandom& random, const std::function<bool()>& goes_on) {
  std::vector<GroupRows*> order(groups.size());
  std::iota(order.begin(), order.end(), groups.data());
  MainAxis axis(part.rows.points);
  std::vector<Distances> rooms(threads);
  for (std::size_t round = 1; round <= part.rounds; ++round) {
    const std::vector<std::span<GroupRows*>> blocks = cut_blocks(order, axis, random);
    const double heat =
        kFirstHeat * (1 - static_cast<double>(round) / static_cast<double>(part.rounds));
    const std::uint64_t seed = random.next();
    std::atomic<std::size_t> taken = 0;
    parallel_for(std::min(rooms.size(), blocks.size()), threads, [&](std::size_t worker) {
      for (std::size_t block = taken++; block < blocks.size(); block = taken++) {
        exchange_rows(part.rows, blocks[block], heat, SearchRandom(mixed(seed + block)),
                      rooms[worker]);
      }
    });
    if (!goes_on()) {
      return;
    }
  }
}

std::string packed(const nlohmann::json& fields) {
  std::string bytes;
  nlohmann::json::to_cbor(fields, bytes);
  return bytes;
}

/// The numbers of a criterion that it may lack.
auto optional_numbers(auto& criterion) {
  return std::array{std::pair("epsilon_lower", &criterion.epsilon_lower),
                    std::pair("epsilon_upper", &criterion.epsilon_upper),
                    std::pair("alpha", &criterion.alpha)};
}

GroupingPart unpack_part(std::string_view bytes) {
  const nlohmann::json fields = nlohmann::json::from_cbor(bytes);
  Criterion criterion{.name = fields.at("criterion"), .epsilon = fields.at("epsilon")};
  for (const auto& [name, number] : optional_numbers(criterion)) {
    if (fields.contains(name)) {
      *number = fields.at(name).get<double>();
    }
  }
  return {.rows = {{fields.at("columns"), fields.at("ranked_columns"),
                    fields.at("points").get_binary()},
                   fields.at("secrets"),
                   ShapeRule(fields.at("table"), criterion, fields.at("least_size"))},
          .plan = {fields.at("shapes"), fields.at("groups")},
          .seed = fields.at("seed"),
          .rounds = fields.at("rounds")};
}

}  // namespace

std::vector<std::uint32_t> solve_part(const GroupingPart& part, unsigned threads,
                                      const std::function<bool()>& goes_on) {
  SearchRandom random(part.seed);
  std::vector<GroupRows> groups;
  Halver(part.rows, part.plan.shapes, SearchRandom(random.next()))
      .divide({part.plan.groups, part.rows.all()}, 0,
              [&](TablePiece piece) { groups.push_back(std::move(piece.rows)); });
  improve_groups(part, groups, threads, random, goes_on);
  std::vector<std::uint32_t> group_of(part.rows.secrets.size());
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    for (const std::uint32_t row : groups[group]) {
      group_of[row] = group;
    }
  }
  return group_of;
}

std::string pack_part(const GroupingPart& part) {
  const auto& [points, secrets, rule] = part.rows;
  nlohmann::json fields = {{"columns", points.columns},
                           {"ranked_columns", points.ranked_columns},
                           {"points", nlohmann::json::binary(points.bytes)},
                           {"secrets", secrets},
                           {"table", rule.rows()},
                           {"criterion", rule.criterion().name},
                           {"epsilon", rule.criterion().epsilon},
                           {"least_size", rule.least_size()},
                           {"shapes", part.plan.shapes},
                           {"groups", part.plan.groups},
                           {"seed", part.seed},
                           {"rounds", part.rounds}};
  for (const auto& [name, number] : optional_numbers(rule.criterion())) {
    if (*number) {
      fields[name] = **number;
    }
  }
  return packed(fields);
}

std::string solve_packed_part(std::string_view bytes) {
  return packed(solve_part(unpack_part(bytes), 1, [] { return true; }));
}

std::vector<std::uint32_t> unpack_groups(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes);
}

}  // namespace leakbound
