#include "table/read/remote_source.h"

#include "model/columns.h"
#include "table/read/open_table.h"

namespace leakbound {
namespace {

/// Marks a source as the groups of a remote one.
class Groups : public ArrowSource {
 public:
  explicit Groups(std::shared_ptr<const ArrowSource> rows) : rows_(std::move(rows)) {}

  [[nodiscard]] Columns columns() const override { return rows_->columns(); }
  void open(const std::vector<std::size_t>& positions, ArrowArrayStream& stream) const override {
    rows_->open(positions, stream);
  }
  void throw_cause(ArrowArrayStream& stream) const override { rows_->throw_cause(stream); }

 private:
  std::shared_ptr<const ArrowSource> rows_;
};

}  // namespace

bool is_grouped_table(const Table& table) {
  return dynamic_cast<const Groups*>(table.source.get()) != nullptr;
}

const RemoteSource* remote_source_of(const Table& table) {
  return dynamic_cast<const RemoteSource*>(table.source.get());
}

Table grouped_table(const OpenTable& file, const Columns& columns, bool whole_weights_only) {
  Table table = file.table();
  RemoteCount request{.positions = file.find(columns),
                      .names = {},
                      .decimal_mark = table.decimal_mark,
                      .whole_weights_only = whole_weights_only};
  request.names = pick(file.layout().columns, request.positions);
  request.names.push_back(unused_name("sum of the rows", request.names));
  if (table.weight) {
    request.weight = file.find({*table.weight}).front();
  }
  table.source = std::make_shared<const Groups>(
      remote_source_of(table)->grouped(request, table.internal.cache));
  table.weight = request.names.back();
  table.rename.clear();
  return table;
}

}  // namespace leakbound
