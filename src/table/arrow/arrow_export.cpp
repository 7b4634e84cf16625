#include "table/arrow/arrow_export.h"

#include <type_traits>

namespace leakbound {
namespace {

/// What an exported schema or array points into.
template <typename Structure>
struct Parts {
  std::vector<Owned<Structure>> children{};
  Owned<Structure> dictionary{};
  std::shared_ptr<const void> memory{};
  std::vector<const void*> buffers{};
  std::vector<Structure*> child_pointers{};
};

template <typename Structure>
Owned<Structure> assemble(Structure structure, Parts<Structure> given) {
  auto parts = std::make_unique<Parts<Structure>>(std::move(given));
  for (Owned<Structure>& child : parts->children) {
    parts->child_pointers.push_back(&*child);
  }
  structure.n_children = std::ssize(parts->children);
  structure.children = parts->child_pointers.data();
  structure.dictionary = parts->dictionary.empty() ? nullptr : &*parts->dictionary;
  if constexpr (std::is_same_v<Structure, ArrowArray>) {
    structure.n_buffers = std::ssize(parts->buffers);
    structure.buffers = parts->buffers.data();
  }
  structure.release = [](Structure* self) {
    delete static_cast<Parts<Structure>*>(self->private_data);
    self->release = nullptr;
  };
  structure.private_data = parts.release();
  return Owned(structure);
}

/// A number of pairs, and then each key and each value after its size.
std::string encoded(const Metadata& metadata) {
  std::string bytes;
  const auto add_size = [&](std::size_t size) {
    const auto number = static_cast<std::int32_t>(size);
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  };
  add_size(metadata.size());
  for (const auto& [key, value] : metadata) {
    add_size(key.size());
    bytes += key;
    add_size(value.size());
    bytes += value;
  }
  return bytes;
}

Owned<ArrowSchema> schema_of(const char* format, std::string name, const Metadata& metadata,
                             Parts<ArrowSchema> parts = {}) {
  const auto texts = std::make_shared<const std::pair<std::string, std::string>>(std::move(name),
                                                                                 encoded(metadata));
  ArrowSchema schema{};
  schema.format = format;
  schema.name = texts->first.c_str();
  schema.metadata = metadata.empty() ? nullptr : texts->second.data();
  schema.flags = ARROW_FLAG_NULLABLE;
  parts.memory = texts;
  return assemble(schema, std::move(parts));
}

Owned<ArrowArray> array_of(std::int64_t length, Parts<ArrowArray> parts) {
  ArrowArray array{};
  array.length = length;
  return assemble(array, std::move(parts));
}

template <typename Number>
Owned<ArrowArray> numbers_of(std::vector<Number> numbers, Owned<ArrowArray> dictionary) {
  const auto memory = std::make_shared<const std::vector<Number>>(std::move(numbers));
  return array_of(std::ssize(*memory), {.dictionary = std::move(dictionary),
                                        .memory = memory,
                                        .buffers = {nullptr, memory->data()}});
}

}  // namespace

Owned<ArrowSchema> export_field(FieldType type, std::string name, const Metadata& metadata) {
  if (type == FieldType::kLabel) {
    return schema_of("i", std::move(name), metadata, {.dictionary = schema_of("U", "", {})});
  }
  return schema_of(type == FieldType::kText ? "U" : "l", std::move(name), metadata);
}

Owned<ArrowSchema> export_schema(std::vector<Owned<ArrowSchema>> fields, const Metadata& metadata) {
  return schema_of("+s", "", metadata, {.children = std::move(fields)});
}

Owned<ArrowArray> export_labels(std::vector<std::int32_t> indices,
                                std::shared_ptr<const Texts> labels) {
  return numbers_of(std::move(indices), export_texts(std::move(labels)));
}

Owned<ArrowArray> export_texts(std::shared_ptr<const Texts> texts) {
  const std::int64_t length = std::ssize(texts->offsets) - 1;
  std::vector<const void*> buffers{nullptr, texts->offsets.data(), texts->bytes.data()};
  return array_of(length, {.memory = std::move(texts), .buffers = std::move(buffers)});
}

Owned<ArrowArray> export_counts(std::vector<std::int64_t> counts) {
  return numbers_of(std::move(counts), {});
}

Owned<ArrowArray> export_batch(std::vector<Owned<ArrowArray>> columns) {
  const std::int64_t length = columns.front()->length;
  return array_of(length, {.children = std::move(columns), .buffers = {nullptr}});
}

}  // namespace leakbound
