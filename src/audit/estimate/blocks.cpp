#include "audit/estimate/blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "solver/core/linear_program.h"

namespace leakbound {
namespace {

/// Room for a codebook that a spreadsheet has saved with fewer digits.
constexpr double kMostRounding = 1e-6;

Cells joined(Cells first, const Cells& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Both are keyed by the kept cells and then their own.
struct Channel {
  std::map<Cells, Sparse> inputs;
  std::map<Cells, std::uint32_t> outputs;
};

Channel channel_of(const Codebook& book) {
  Channel channel;
  std::map<std::pair<Cells, Cells>, double> chances;
  for (const CodebookEntry& entry : book.entries) {
    if (entry.kept.size() != book.keep.size() || entry.output.size() != book.columns.size() ||
        entry.input.size() != book.inputs.size() || entry.release_probability < 0) {
      throw InputError("the codebook's entry for " + describe_cells(entry.input) +
                       " does not fit its columns, or has a negative probability");
    }
    channel.inputs.try_emplace(joined(entry.kept, entry.input));
    if (entry.release_probability > 0) {
      chances[{joined(entry.kept, entry.input), joined(entry.kept, entry.output)}] +=
          entry.release_probability;
    }
  }
  // Numbered in order of cells, so that no result depends on the order of the entries.
  for (const auto& [cells, chance] : chances) {
    const auto number = static_cast<std::uint32_t>(channel.outputs.size());
    const std::uint32_t u = channel.outputs.try_emplace(cells.second, number).first->second;
    channel.inputs[cells.first].push_back({u, chance});
  }
  for (auto& [cells, row] : channel.inputs) {
    if (std::abs(sum(row) - 1) > kMostRounding) {
      throw InputError(fmt::format(
          "the codebook's release probabilities for {} sum to {}, not to 1; it may have lost rows",
          describe_cells(cells), sum(row)));
    }
    row = normalised(std::move(row));
  }
  return channel;
}

/// For each output, one that stands for all those that inputs tie it to.
std::vector<std::uint32_t> link_outputs(const Channel& channel) {
  std::vector<std::uint32_t> parent(channel.outputs.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::uint32_t u) {
    while (parent[u] != u) {
      u = parent[u] = parent[parent[u]];
    }
    return u;
  };
  for (const auto& [cells, row] : channel.inputs) {
    for (const Entry& entry : row) {
      const std::uint32_t first = root(row.front().index);
      parent[root(entry.index)] = first;
    }
  }
  for (std::uint32_t u = 0; u < parent.size(); ++u) {
    parent[u] = root(u);
  }
  return parent;
}

}  // namespace

Blocks split_into_blocks(const Counts& released, const Codebook& codebook) {
  const Channel channel = channel_of(codebook);
  const std::vector<std::uint32_t> roots = link_outputs(channel);

  Blocks result;
  std::map<std::uint32_t, std::size_t> block_of_root;
  std::vector<std::uint32_t> place(roots.size());
  for (std::uint32_t u = 0; u < roots.size(); ++u) {
    const std::size_t b = block_of_root.try_emplace(roots[u], block_of_root.size()).first->second;
    result.blocks.resize(block_of_root.size());
    place[u] = static_cast<std::uint32_t>(result.blocks[b].released.size());
    result.blocks[b].released.push_back(0);
  }
  result.inputs.resize(result.blocks.size());
  for (auto [cells, row] : channel.inputs) {
    const std::size_t b = block_of_root.at(roots[row.front().index]);
    for (Entry& entry : row) {
      entry.index = place[entry.index];
    }
    result.blocks[b].channel.push_back(compacted(std::move(row)));
    result.inputs[b].push_back(cells);
  }

  for (const auto& [cells, weight] : released.select(union_of({codebook.keep, codebook.columns}))) {
    if (!weight.count()) {
      throw InputError(fmt::format("{} has a weight of {}; an estimate needs whole numbers of rows",
                                   describe_cells(cells), weight.to_string()));
    }
    const auto output = channel.outputs.find(cells);
    if (output == channel.outputs.end()) {
      result.first_unseen = result.unseen_rows == 0 ? cells : result.first_unseen;
      result.unseen_rows += *weight.count();
      continue;
    }
    Block& block = result.blocks[block_of_root.at(roots[output->second])];
    block.released[place[output->second]] = *weight.count();
    block.rows += *weight.count();
  }
  return result;
}

//     minimise or maximise  the sum of f_x over the set
//     subject to            lower_u <= sum_x f_x P(u|x) <= upper_u    for each output u
//                           sum_x f_x = 1,  f >= 0

std::vector<Limits> share_ranges(const Block& block, const std::vector<Limits>& outputs,
                                 const std::vector<InputSet>& sets) {
  // Shares are scaled to be near 1, so that the solver's tolerance is small beside them.
  const auto scale = static_cast<double>(block.channel.size());
  std::vector<LinearProgram::Row> rows;
  rows.reserve(outputs.size() + 1);
  for (const Limits& limits : outputs) {
    rows.push_back({limits.lower * scale, limits.upper * scale});
  }
  rows.push_back({scale, scale});
  std::vector<LinearProgram::Column> columns = block.channel;
  for (LinearProgram::Column& column : columns) {
    column.push_back({static_cast<std::uint32_t>(outputs.size()), 1});
  }
  LinearProgram program(rows);
  program.add_columns(columns);

  Control control;
  Budget budget = Budget::silent(control, std::numeric_limits<double>::infinity());
  // Where the solver fails, `widest` is true all the same.
  const auto extreme = [&](const InputSet& set, double cost, double widest) {
    for (const std::uint32_t x : set) {
      program.set_cost(x, cost);
    }
    const bool solved = program.solve(LinearProgram::Method::kPrimal, budget);
    double sum = 0;
    for (const std::uint32_t x : set) {
      sum += program.values()[x];
      program.set_cost(x, 0);
    }
    return solved ? std::clamp(sum / scale, 0.0, 1.0) : widest;
  };
  std::vector<Limits> ranges;
  ranges.reserve(sets.size());
  for (const InputSet& set : sets) {
    ranges.push_back({extreme(set, 1, 0), extreme(set, -1, 1)});
  }
  return ranges;
}

}  // namespace leakbound
