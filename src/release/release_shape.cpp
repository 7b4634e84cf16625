#include "release/release_shape.h"

#include <algorithm>

#include "model/columns.h"

namespace leakbound {

ReleaseShape shape_of(const OpenTable& file, const MechanismSpec& spec,
                      const ReleaseOptions& options) {
  const Table& table = file.table();
  ReleaseShape shape{.columns = union_of({spec.keep, spec.columns}),
                     .with_ids = options.publish_id,
                     .with_counts = table.weight.has_value(),
                     .in_order = !options.shuffle && !table.weight};
  const auto origin_of = [&](const std::string& name) {
    return file.has({name}) ? std::optional(file.find({name}).front()) : std::nullopt;
  };
  for (const std::string& name : shape.columns) {
    const bool is_own = has_column(spec.keep, name) || has_column(spec.useful, name);
    shape.origins.push_back(is_own ? origin_of(name) : std::nullopt);
  }
  if (options.publish_id) {
    shape.columns.insert(shape.columns.begin(), unused_name(*options.id, shape.columns));
    shape.origins.insert(shape.origins.begin(), origin_of(*options.id));
  }
  if (table.weight) {
    shape.columns.push_back(unused_name(table.header ? *table.weight : "count", shape.columns));
    shape.origins.emplace_back();
  }
  return shape;
}

Columns columns_left_out(const OpenTable& file, const MechanismSpec& spec,
                         const ReleaseOptions& options) {
  const std::vector<std::size_t> used = file.find(
      union_of({spec.useful, spec.keep, options.publish_id ? Columns{*options.id} : Columns{},
                file.table().weight ? Columns{*file.table().weight} : Columns{}}));
  Columns columns;
  for (std::size_t position = 0; position < file.layout().columns.size(); ++position) {
    if (std::ranges::find(used, position) == used.end()) {
      columns.push_back(file.layout().columns[position]);
    }
  }
  return columns;
}

}  // namespace leakbound
