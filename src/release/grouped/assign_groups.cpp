// Identical rows are dealt to their groups by a generator that is seeded from a digest of the whole
// table. Dealing them by position, or afresh in each run, would give people away.

#include "release/grouped/assign_groups.h"

#include <sodium.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "base/wording.h"
#include "leakbound/error.h"
#include "store/random.h"

namespace leakbound {
namespace {

/// A table with rows for fewer groups than this may be released as one.
constexpr std::size_t kFewestRefusedGroups = 4;
/// Groups that are so many times the size that was asked get a warning.
constexpr double kLargeGroupFactor = 1.5;

/// It takes in the order of the rows too. A reader who has the counts could otherwise work it out,
/// and with it which of some identical rows went to which group.
RandomKey digest_of(const HeldTable& table) {
  start_sodium();
  RandomKey key;
  crypto_generichash_state state;
  crypto_generichash_init(&state, nullptr, 0, key.bytes.size());
  const auto add = [&](const auto& items) {
    crypto_generichash_update(&state, reinterpret_cast<const unsigned char*>(items.data()),
                              items.size() * sizeof(items[0]));
  };
  for (const auto* columns : {&table.secret, &table.keep, &table.useful}) {
    for (const HeldColumn& column : *columns) {
      add(column.values->offsets);
      add(column.values->bytes);
      add(column.codes.bytes());
    }
  }
  crypto_generichash_final(&state, key.bytes.data(), key.bytes.size());
  return key;
}

/// The rows by their kept cells, their secret and then their other cells, so that the search sees
/// the same sequence however the table is ordered. Identical rows would go to groups by their
/// position, which a reader sees, so each run of them is shuffled.
std::vector<std::uint32_t> rows_in_fixed_order(const HeldTable& table) {
  struct Keyed {
    std::uint32_t kept;
    std::uint32_t secret;
    std::uint64_t hash;
    std::uint32_t row;

    [[nodiscard]] auto content() const { return std::tie(kept, secret, hash); }
  };
  std::vector<Keyed> keyed(table.rows);
  {
    std::vector<std::uint64_t> hashes(table.rows);
    hash_rows(table.useful, hashes);
    for (std::uint32_t row = 0; row < table.rows; ++row) {
      keyed[row] = {table.kept.codes[row], table.secrets.codes[row], hashes[row], row};
    }
  }
  std::ranges::sort(keyed, {}, [](const Keyed& it) { return std::pair(it.content(), it.row); });
  std::vector<std::uint32_t> rows(table.rows);
  std::ranges::transform(keyed, rows.begin(), &Keyed::row);
  RandomStream random(digest_of(table), 0);
  for (std::size_t first = 0, last = 0; first < rows.size(); first = last) {
    while (last < rows.size() && keyed[last].content() == keyed[first].content()) {
      ++last;
    }
    random.shuffle(std::span(rows).subspan(first, last - first));
  }
  return rows;
}

/// The rows with the same kept cells.
struct KeptRows {
  std::uint32_t kept = 0;
  std::size_t rows = 0;
  /// The secret values that they have, and the rows of each.
  std::vector<std::uint32_t> secrets{};
  GroupShape counts{};
};

std::string among(const HeldTable& table, const KeptRows& part) {
  return table.keep.empty()
             ? ""
             : fmt::format(" with {} in {}", describe_cells(table.kept.cells[part.kept]),
                           describe_cells(table.roles.keep));
}

/// Names the rarest secret value, and what would let groups be smaller.
Message explain_rarest(const HeldTable& table, const KeptRows& part, bool can_epsilon_help = true) {
  const auto rarest = std::ranges::min_element(part.counts);
  const Cells& value = table.secrets.cells[part.secrets[rarest - part.counts.begin()]];
  const Message cause = compose(
      "{} of the {}{} {} {} in {}, and the bound limits its share of every group",
      with_commas(*rarest), counted(part.rows, "row"), among(table, part),
      *rarest == 1 ? "has" : "have", describe_cells(value), describe_cells(table.roles.secret));
  if (*rarest == 1 && value == Cells{""}) {
    return compose("{}. If that row holds totals or units, leave it out with {} or {}", cause,
                   option("skip-last"), option("skip-after-header"));
  }
  std::vector<Message> ways;
  if (can_epsilon_help) {
    ways.push_back(compose("a larger {}", option("epsilon")));
  }
  if (const HeldColumn& secret = table.secret.front();
      part.counts.size() > 2 && table.secret.size() == 1) {
    ways.push_back(scale_of(secret, {}).is_ranked
                       ? compose("bins for the secret, as with {}",
                                 option_for_column("quantiles", secret.name, "4"))
                       : compose("pooling the rare secret values with {}",
                                 option_for_column("pool-below", secret.name, "N")));
  }
  if (table.roles.criterion.name != "l1") {
    ways.push_back(
        compose("{}, which protects a rare value less", option("criterion", "t-closeness")));
  }
  Message text = cause;
  for (const Message& way : ways) {
    text = compose("{}{}{}", text, &way == ways.data() ? ". Smaller groups need " : ", or ", way);
  }
  return text;
}

[[noreturn]] void refuse_bound(const HeldTable& table, const KeptRows& part, const Criterion& asked,
                               std::size_t least_size) {
  const std::optional<double> least = least_epsilon_to_divide(part.counts, asked, least_size);
  throw InputError(message(
      "no-groups-meet-bound",
      "no way was found to divide the rows into groups within the bound, so nothing was released. "
      "{}: {}",
      least ? compose("The least bound that was met, by a few large groups, is {}",
                      option("epsilon", fmt::format("{}", *least)))
            : compose("No bound under {} would do", asked.name),
      explain_rarest(table, part, least.has_value())));
}

void require_one_group(const HeldTable& table, const KeptRows& part, std::size_t least_size) {
  if (part.rows < least_size) {
    throw InputError(message(
        "too-few-rows", "the table has {}{}, which is too few for a group of {}{}",
        counted(part.rows, "row"), among(table, part), least_size,
        table.keep.empty()
            ? compose(". {} takes a smaller {}, but so few people are hard to hide",
                      command("release"), option("group-size"))
            : compose(". Groups form within each kept value, so pool or bin the kept columns, as "
                      "with {}, or release them among the others",
                      option("pool-below", std::to_string(least_size)))));
  }
}

}  // namespace

AssignedGroups assign_groups(const HeldTable& table, const Criterion& asked, std::size_t least_size,
                             const DesignOptions& search, const SolveElsewhere& elsewhere) {
  const std::vector<std::uint32_t> order = rows_in_fixed_order(table);
  std::vector<KeptRows> parts;
  std::vector<GroupingRows> sets;
  std::vector<ShapePlan> plans;
  for (std::size_t next = 0; next < order.size();) {
    KeptRows& part = parts.emplace_back(table.kept.codes[order[next]]);
    std::vector<std::uint32_t> secrets;
    for (; next < order.size() && table.kept.codes[order[next]] == part.kept; ++next, ++part.rows) {
      if (const std::uint32_t secret = table.secrets.codes[order[next]];
          part.secrets.empty() || part.secrets.back() != secret) {
        part.secrets.push_back(secret);
        part.counts.push_back(0);
      }
      ++part.counts.back();
      secrets.push_back(static_cast<std::uint32_t>(part.secrets.size() - 1));
    }
    require_one_group(table, part, least_size);
    sets.push_back({points_of(table.useful, table.scales,
                              std::span(order).subspan(next - part.rows, part.rows)),
                    std::move(secrets), ShapeRule(part.counts, table.roles.criterion, least_size)});
    plans.push_back(plan_shapes(sets.back().rule));
  }

  // The part whose groups hold the most rows beyond the size that was asked.
  std::size_t worst = 0;
  std::size_t groups = 0;
  const auto spare_rows = [&](std::size_t part) {
    return parts[part].rows - plans[part].groups.size() * least_size;
  };
  for (std::size_t part = 0; part < parts.size(); ++part) {
    groups += plans[part].groups.size();
    worst = spare_rows(part) > spare_rows(worst) ? part : worst;
  }
  if (groups == parts.size() && parts[worst].rows >= kFewestRefusedGroups * least_size) {
    refuse_bound(table, parts[worst], asked, least_size);
  }

  const FormedGroups formed = form_groups(sets, plans, search, elsewhere);
  AssignedGroups assigned{Codes(table.rows, formed.count), formed.count, formed.cut_short};
  for (std::size_t place = 0; place < order.size(); ++place) {
    assigned.group_of.set(order[place], formed.groups[place]);
  }
  const double mean_size = static_cast<double>(table.rows) / static_cast<double>(groups);
  if (groups == parts.size()) {
    assigned.warning = message("large-groups",
                               "the rows are too few to divide, so each column is permuted among "
                               "them all and no association between columns is kept");
  } else if (mean_size >= kLargeGroupFactor * static_cast<double>(least_size) &&
             spare_rows(worst) >= least_size) {
    assigned.warning = message(
        "large-groups", "the groups have {} on average, not {}, so more cells change: {}",
        counted(std::llround(mean_size), "row"), least_size, explain_rarest(table, parts[worst]));
  }
  return assigned;
}

}  // namespace leakbound
