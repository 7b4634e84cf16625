#pragma once

// Builds Arrow structures that own their memory.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/texts.h"
#include "table/arrow/arrow_stream.h"

namespace leakbound {

using Metadata = std::map<std::string, std::string>;

enum class FieldType { kLabel, kText, kCount };

Owned<ArrowSchema> export_field(FieldType type, std::string name, const Metadata& metadata = {});
Owned<ArrowSchema> export_schema(std::vector<Owned<ArrowSchema>> fields, const Metadata& metadata);

// One for each FieldType.
Owned<ArrowArray> export_labels(std::vector<std::int32_t> indices,
                                std::shared_ptr<const Texts> labels);
Owned<ArrowArray> export_texts(std::shared_ptr<const Texts> texts);
Owned<ArrowArray> export_counts(std::vector<std::int64_t> counts);

/// There must be at least one column.
Owned<ArrowArray> export_batch(std::vector<Owned<ArrowArray>> columns);

}  // namespace leakbound
