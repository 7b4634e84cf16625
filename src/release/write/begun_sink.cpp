#include "release/write/begun_sink.h"

#include <utility>

namespace leakbound {
namespace {

Owned<ArrowSchema> schema_of(const ReleaseShape& shape) {
  std::vector<Owned<ArrowSchema>> fields;
  for (std::size_t i = 0; i < shape.columns.size(); ++i) {
    FieldType type = shape.with_ids && i == 0 ? FieldType::kText : FieldType::kLabel;
    type = shape.with_counts && i + 1 == shape.columns.size() ? FieldType::kCount : type;
    Metadata metadata;
    if (const auto origin = shape.origins[i]) {
      metadata["leakbound.origin"] = std::to_string(*origin);
    }
    if (shape.has_learned_numbers && type == FieldType::kLabel) {
      metadata["leakbound.type"] = i == (shape.with_ids ? 1U : 0U) ? "int64" : "float64";
    }
    fields.push_back(export_field(type, shape.columns[i], metadata));
  }
  return export_schema(std::move(fields),
                       {{"leakbound.in_order", shape.in_order ? "true" : "false"}});
}

}  // namespace

BegunSink::BegunSink(std::shared_ptr<ArrowSink> sink, const ReleaseShape& shape,
                     bool is_confidential)
    : sink_(std::move(sink)) {
  try {
    sink_->begin(*schema_of(shape), is_confidential);
  } catch (...) {
    sink_->abandon();
    throw;
  }
}

BegunSink::~BegunSink() {
  if (!is_committed_) {
    sink_->abandon();
  }
}

Descriptor BegunSink::read_back() const {
  const auto* file = dynamic_cast<const WritesOneFile*>(sink_.get());
  return file != nullptr ? file->read_back() : Descriptor();
}

void BegunSink::commit() {
  sink_->commit();
  is_committed_ = true;
}

}  // namespace leakbound
