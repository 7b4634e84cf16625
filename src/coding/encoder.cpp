#include "coding/encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/cell_text.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {
namespace {

void require_of_encoder(bool is_met, std::string_view fault) {
  if (!is_met) {
    throw InputError(fmt::format("its encoder {}", fault));
  }
}

void validate_feature(const FeatureColumn& column) {
  const auto rises = [](const auto& items) {
    return std::ranges::adjacent_find(items, std::greater_equal()) == items.end();
  };
  require_of_encoder(
      column.codes() <= kFeatureCodes && rises(column.categories) && rises(column.edges),
      "has categories or edges that are too many or out of order, in " + in_quotes(column.name));
  if (const auto& format = column.format) {
    require_of_encoder(has_column({"number", "date", "time"}, format->kind) &&
                           (format->decimal_mark == '.' || format->decimal_mark == ',') &&
                           has_column({"", "ymd", "dmy", "mdy"}, format->date_order),
                       "has an unknown format for " + in_quotes(column.name));
  }
}

void validate_forest(const Encoder& encoder, const Forest& forest) {
  require_of_encoder(forest.score < encoder.scores && forest.trees.size() <= Forest::kMostTrees,
                     "has a forest with an unknown score or too many trees");
  require_of_encoder(std::ranges::equal(forest.places, encoder.columns,
                                        [](const auto& places, const FeatureColumn& column) {
                                          return places.empty() || places.size() == column.codes();
                                        }),
                     "has a forest whose places do not fit its columns");
  for (const Tree& tree : forest.trees) {
    require_of_encoder(std::ranges::max(tree.columns) < encoder.columns.size(),
                       "has a tree that reads an unknown column");
  }
}

}  // namespace

std::string category_key(std::string_view cell) {
  // Stored mechanisms depend on this list, so it is their own, and never grows.
  static const Cells missing = {"#n/a", "<na>", "?", "\\n", "n/a", "na", "nan", "nat", "null"};
  if (const auto number = QuantityFormat{"number"}.read(cell)) {
    return fmt::format("{}", *number + 0.0);
  }
  std::string key = ascii_lower_case(cell);
  return has_column(missing, key) ? "" : key;
}

std::uint8_t FeatureColumn::code_of(std::string_view cell) const {
  if (!categories.empty()) {
    const std::string key = category_key(cell);
    if (const auto found = std::ranges::lower_bound(categories, key);
        found != categories.end() && *found == key) {
      return static_cast<std::uint8_t>(1 + (found - categories.begin()));
    }
  }
  const std::optional<double> amount = format ? format->read(cell) : std::nullopt;
  return amount
             ? static_cast<std::uint8_t>(1 + std::ssize(categories) +
                                         (std::ranges::upper_bound(edges, *amount) - edges.begin()))
             : 0;
}

Columns Encoder::names() const {
  Columns all(columns.size());
  std::ranges::transform(columns, all.begin(), &FeatureColumn::name);
  return all;
}

void validate(const Encoder& encoder) {
  // A score adds up to 32,768 for each forest, and must fit 32 bits.
  constexpr std::size_t kMostForests = 1000;
  require_of_encoder(!distinct_names("the encoder's columns", encoder.names()).empty(),
                     "reads no column");
  require_of_encoder(encoder.forests.size() <= kMostForests && encoder.scores <= kMostForests &&
                         encoder.cells() <= kMostLearnedCells,
                     "has too many forests, scores or cells");
  std::ranges::for_each(encoder.columns, validate_feature);
  for (const Forest& forest : encoder.forests) {
    validate_forest(encoder, forest);
  }
  for (std::ptrdiff_t number = 0; number < std::ssize(encoder.splits); ++number) {
    const CellSplit& split = encoder.splits[static_cast<std::size_t>(number)];
    for (const std::ptrdiff_t next : {split.below, split.above}) {
      require_of_encoder(split.score < encoder.scores &&
                             (next < 0 ? -next <= std::ssize(encoder.splits) + 1
                                       : next > number && next < std::ssize(encoder.splits)),
                         "has a split that leads to no later split and to no cell");
    }
  }
}

std::string cell_label(std::size_t cell) { return fmt::format("c{}", cell + 1); }

Columns named_useful(const MechanismSpec& spec) {
  return spec.learned ? spec.learned->encoder.names() : spec.useful;
}

}  // namespace leakbound
