#include "model/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "leakbound/problem.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostNamesListed = 20;

}  // namespace

std::string unknown_column_message(const std::string& name, const Columns& available) {
  if (const auto nearest = nearest_name(name, available)) {
    return fmt::format("there is no column {}; did you mean {}?", in_quotes(name),
                       in_quotes(*nearest));
  }
  std::string list;
  for (std::size_t i = 0; i < std::min(available.size(), kMostNamesListed); ++i) {
    list += (i == 0 ? "" : ", ") + in_quotes(available[i]);
  }
  if (available.size() > kMostNamesListed) {
    list += fmt::format(" and {} more", available.size() - kMostNamesListed);
  }
  return fmt::format("there is no column {}; the {} {}", in_quotes(name),
                     available.size() == 1 ? "only column is" : "columns are", list);
}

std::vector<std::size_t> find_columns(const Columns& available, const Columns& wanted) {
  std::vector<std::size_t> positions;
  for (const std::string& name : wanted) {
    const auto first = std::find(available.begin(), available.end(), name);
    if (first == available.end()) {
      throw InputError(unknown_column_message(name, available));
    }
    const auto second = std::find(first + 1, available.end(), name);
    if (second != available.end()) {
      throw InputError(fmt::format("columns {} and {} are both named {}; rename one of them",
                                   first - available.begin() + 1, second - available.begin() + 1,
                                   in_quotes(name)));
    }
    positions.push_back(static_cast<std::size_t>(first - available.begin()));
  }
  return positions;
}

Columns union_of(std::initializer_list<Columns> lists) {
  Columns result;
  std::set<std::string_view> seen;
  for (const Columns& list : lists) {
    for (const std::string& name : list) {
      if (seen.insert(name).second) {
        result.push_back(name);
      }
    }
  }
  return result;
}

bool has_column(const Columns& columns, std::string_view name) {
  return std::find(columns.begin(), columns.end(), name) != columns.end();
}

bool has_columns(const Columns& columns, const Columns& names) {
  return std::ranges::all_of(names, [&](const auto& name) { return has_column(columns, name); });
}

std::string unused_name(const std::string& name, const Columns& taken) {
  std::string result = name;
  for (int suffix = 2; has_column(taken, result); ++suffix) {
    result = fmt::format("{}_{}", name, suffix);
  }
  return result;
}

std::set<std::string> distinct_names(std::string_view field, const Columns& columns) {
  if (columns.size() > kMaxColumns) {
    throw InputError(fmt::format("{} names {} columns, and the limit is {}", field, columns.size(),
                                 kMaxColumns));
  }
  std::set<std::string> names;
  for (const std::string& name : columns) {
    if (!names.insert(name).second) {
      throw InputError(fmt::format("{} names column {} twice", field, in_quotes(name)));
    }
  }
  return names;
}

void validate_roles(const Columns& secret, const Columns& useful, const Columns& keep) {
  const std::set<std::string> secret_names = distinct_names("secret", secret);
  if (secret_names.empty()) {
    throw InputError("no secret column is named");
  }
  if (distinct_names("useful", useful).empty()) {
    throw InputError("no useful column is named");
  }
  for (const std::string& name : useful) {
    if (secret_names.contains(name)) {
      throw InputError(fmt::format("column {} is both secret and useful", in_quotes(name)));
    }
  }
  for (const std::string& name : distinct_names("keep", keep)) {
    if (secret_names.contains(name) || has_column(useful, name)) {
      throw InputError(fmt::format("column {} is both kept and {}", in_quotes(name),
                                   secret_names.contains(name) ? "secret" : "useful"));
    }
  }
}

Counts::Counts(Columns columns) : columns_(std::move(columns)) {
  if (columns_.empty()) {
    throw InputError("name at least one column to count");
  }
  std::set<std::string_view> seen;
  for (const std::string& name : columns_) {
    if (!seen.insert(name).second) {
      throw InputError(fmt::format("the column {} is named twice", in_quotes(name)));
    }
  }
}

void Counts::add(const Cells& cells, const Weight& weight) {
  if (cells.size() != columns_.size()) {
    throw InputError(fmt::format("the row {} does not have one cell for each of the columns {}",
                                 describe_cells(cells), describe_cells(columns_)));
  }
  if (weight == Weight()) {
    return;
  }
  // The total overflows first, so a failure changes nothing.
  total_ += weight;
  weights_[cells] += weight;
}

void Counts::merge(const Counts& other) {
  if (other.columns_ != columns_) {
    throw InputError(fmt::format("counts of {} cannot be merged into counts of {}",
                                 describe_cells(other.columns_), describe_cells(columns_)));
  }
  total_ += other.total_;
  for (const auto& [cells, weight] : other.weights_) {
    weights_[cells] += weight;
  }
}

Counts Counts::select(const Columns& columns) const {
  Counts selected(columns);
  const std::vector<std::size_t> positions = find_columns(columns_, columns);
  for (const auto& [cells, weight] : weights_) {
    selected.weights_[pick(cells, positions)] += weight;
  }
  selected.total_ = total_;
  return selected;
}

Columns counted_columns(const Problem& problem) {
  return union_of({problem.secret, problem.useful, problem.target, problem.keep,
                   problem.survey_weight ? Columns{*problem.survey_weight} : Columns{},
                   context_columns(problem)});
}

}  // namespace leakbound
