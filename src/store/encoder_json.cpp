#include "store/encoder_json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "base/json_text.h"
#include "store/secret_key.h"

namespace leakbound {
namespace {

template <typename Item, typename ToJson>
std::string json_lines(const std::vector<Item>& items, std::size_t indent, const ToJson& to_json) {
  std::string text = "[";
  for (const Item& item : items) {
    text +=
        fmt::format("{}\n{:{}}{}", &item == items.data() ? "" : ",", "", indent + 2, to_json(item));
  }
  return items.empty() ? "[]" : fmt::format("{}\n{:{}}]", text, "", indent);
}

std::string feature_json(const FeatureColumn& column) {
  std::string json = fmt::format(R"({{"name": {}, "categories": {})", json_string(column.name),
                                 json_strings(column.categories));
  if (const auto& format = column.format) {
    json += fmt::format(
        R"(, "kind": "{}", "decimal_mark": "{}", "date_order": "{}", "edges": [{}])", format->kind,
        format->decimal_mark, format->date_order, fmt::join(column.edges, ", "));
  }
  return json + '}';
}

std::string forest_json(const Forest& forest) {
  const auto tree_json = [](const Tree& tree) {
    return fmt::format("[[{}], [{}], [{}]]", fmt::join(tree.columns, ","),
                       fmt::join(tree.thresholds, ","), fmt::join(tree.leaves, ","));
  };
  return fmt::format(R"({{"score": {}, "places": {}, "trees": {}}})", forest.score,
                     nlohmann::json(forest.places).dump(), json_lines(forest.trees, 6, tree_json));
}

std::string split_json(const CellSplit& split) {
  return fmt::format(R"({{"score": {}, "threshold": {}, "below": {}, "above": {}}})", split.score,
                     split.threshold, split.below, split.above);
}

/// Passing over a field could give rows other cells than were certified.
void require_fields(const JsonField& field, std::size_t fields, std::string_view what) {
  if (field.object().size() > fields) {
    throw InputError(fmt::format("its encoder has an unknown field in {}", what));
  }
}

FeatureColumn read_feature(const JsonField& field) {
  FeatureColumn column{field["name"].text(), field["categories"].texts()};
  if (field.has("kind")) {
    const std::string& mark = field["decimal_mark"].text();
    column.format = {field["kind"].text(), mark.size() == 1 ? mark.front() : '\0',
                     field["date_order"].text()};
    field["edges"].for_each([&](const JsonField& edge) { column.edges.push_back(edge.number()); });
  }
  require_fields(field, column.format ? 6 : 2, "a column");
  return column;
}

Tree read_tree(const JsonField& field) {
  std::vector<JsonField> lists;
  field.for_each([&](const JsonField& list) { lists.push_back(list); });
  Tree tree;
  const auto fill = [&]<typename Number, std::size_t Size>(std::size_t list,
                                                           std::array<Number, Size>& numbers) {
    const auto given = lists.size() == 3 ? lists[list].wholes<Number>() : std::vector<Number>();
    if (given.size() != Size) {
      throw InputError(
          "its encoder has a tree that is not 15 columns, 15 thresholds and 16 leaves");
    }
    std::ranges::copy(given, numbers.begin());
  };
  fill(0, tree.columns);
  fill(1, tree.thresholds);
  fill(2, tree.leaves);
  return tree;
}

Forest read_forest(const JsonField& field) {
  require_fields(field, 3, "a forest");
  Forest forest{field["score"].whole<std::uint16_t>()};
  field["places"].for_each(
      [&](const JsonField& places) { forest.places.push_back(places.wholes<std::uint8_t>()); });
  field["trees"].for_each([&](const JsonField& tree) { forest.trees.push_back(read_tree(tree)); });
  return forest;
}

CellSplit read_split(const JsonField& field) {
  require_fields(field, 4, "a split");
  return {field["score"].whole<std::uint16_t>(), field["threshold"].integer(),
          field["below"].integer(), field["above"].integer()};
}

}  // namespace

std::string encoder_json(const Encoder& encoder) {
  return fmt::format(
      "{{\n    \"columns\": {},\n    \"scores\": {},\n    \"forests\": {},\n    \"splits\": {}\n  "
      "}}",
      json_lines(encoder.columns, 4, feature_json), encoder.scores,
      json_lines(encoder.forests, 4, forest_json), json_lines(encoder.splits, 4, split_json));
}

Encoder read_encoder(const JsonField& field) {
  require_fields(field, 4, "itself");
  Encoder encoder{.scores = field["scores"].whole<std::size_t>()};
  field["columns"].for_each(
      [&](const JsonField& each) { encoder.columns.push_back(read_feature(each)); });
  field["forests"].for_each(
      [&](const JsonField& each) { encoder.forests.push_back(read_forest(each)); });
  field["splits"].for_each(
      [&](const JsonField& each) { encoder.splits.push_back(read_split(each)); });
  validate(encoder);
  return encoder;
}

std::string cell_column_of(const Encoder& encoder) {
  HashInput content;
  const auto add = [&](const auto& numbers) {
    content.number(numbers.size());
    for (const auto number : numbers) {
      content.number(static_cast<std::uint64_t>(number));
    }
  };
  add(std::array{encoder.columns.size(), encoder.forests.size(), encoder.splits.size()});
  for (const FeatureColumn& column : encoder.columns) {
    const QuantityFormat format = column.format.value_or(QuantityFormat{""});
    content.texts({column.name, format.kind, {format.decimal_mark}, format.date_order})
        .texts(column.categories)
        .number(column.edges.size());
    for (const double edge : column.edges) {
      // Adding zero makes -0 the 0 that it is read back as.
      content.number(std::bit_cast<std::uint64_t>(edge + 0.0));
    }
  }
  for (const Forest& forest : encoder.forests) {
    content.number(forest.score).number(forest.trees.size());
    std::ranges::for_each(forest.places, add);
    for (const Tree& tree : forest.trees) {
      add(tree.columns);
      add(tree.thresholds);
      add(tree.leaves);
    }
  }
  for (const CellSplit& split : encoder.splits) {
    add(std::array<std::int64_t, 4>{split.score, split.threshold, split.below, split.above});
  }
  const Digest digest = hash(content);
  return fmt::format("learned cell {:02x}", fmt::join(digest.begin(), digest.begin() + 6, ""));
}

}  // namespace leakbound
