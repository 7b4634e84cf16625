#include "table/arrow/arrow_stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <system_error>

#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

/// The batches of a stream that could be read only once.
struct Held {
  BatchReader reader;
  std::vector<Owned<ArrowArray>> batches{};
};

/// Some children of a held schema or batch, which stays alive for as long as they are in use.
template <typename Structure>
void lend(const std::shared_ptr<const Held>& held, const Structure& whole,
          const std::vector<std::size_t>& positions, Structure& out) {
  struct Loan {
    std::shared_ptr<const Held> held;
    std::vector<Structure*> children{};
  };
  auto loan = std::make_unique<Loan>(Loan{held});
  for (const std::size_t position : positions) {
    loan->children.push_back(whole.children[position]);
  }
  out = whole;
  out.n_children = std::ssize(positions);
  out.children = loan->children.data();
  out.release = [](Structure* lent) {
    delete static_cast<Loan*>(lent->private_data);
    lent->release = nullptr;
  };
  out.private_data = loan.release();
}

/// One reading of the held batches.
struct Replay {
  std::shared_ptr<const Held> held;
  std::vector<std::size_t> positions;
  std::size_t next = 0;

  static Replay& of(ArrowArrayStream* stream) {
    return *static_cast<Replay*>(stream->private_data);
  }
};

class HeldStream : public ArrowSource {
 public:
  explicit HeldStream(ArrowArrayStream& stream) {
    Held held{BatchReader(Owned(stream), "the stream", nullptr)};
    for (auto batch = held.reader.next(); !batch.empty(); batch = held.reader.next()) {
      held.batches.push_back(std::move(batch));
    }
    held_ = std::make_shared<const Held>(std::move(held));
  }

  [[nodiscard]] Columns columns() const override {
    const ArrowSchema& schema = held_->reader.schema();
    Columns names;
    for (const ArrowSchema* column : std::span(schema.children, schema.n_children)) {
      names.emplace_back(column->name != nullptr ? column->name : "");
    }
    return names;
  }

  void open(const std::vector<std::size_t>& positions, ArrowArrayStream& stream) const override {
    stream.private_data = new Replay{held_, positions};
    stream.get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
      const Replay& replay = Replay::of(self);
      lend(replay.held, replay.held->reader.schema(), replay.positions, *out);
      return 0;
    };
    stream.get_next = [](ArrowArrayStream* self, ArrowArray* out) {
      Replay& replay = Replay::of(self);
      out->release = nullptr;
      if (replay.next < replay.held->batches.size()) {
        lend(replay.held, *replay.held->batches[replay.next++], replay.positions, *out);
      }
      return 0;
    };
    stream.get_last_error = [](ArrowArrayStream* /*self*/) -> const char* { return nullptr; };
    stream.release = [](ArrowArrayStream* self) {
      delete &Replay::of(self);
      self->release = nullptr;
    };
  }

 private:
  std::shared_ptr<const Held> held_;
};

}  // namespace

std::string_view metadata_of(const ArrowSchema& field, std::string_view key) {
  // A number of pairs, and then each key and each value after its size.
  const char* next = field.metadata;
  const auto take_number = [&] {
    std::uint32_t number = 0;
    std::memcpy(&number, std::exchange(next, next + sizeof number), sizeof number);
    return number;
  };
  const auto take_text = [&] {
    const std::size_t size = take_number();
    return std::string_view(std::exchange(next, next + size), size);
  };
  for (std::uint32_t pairs = next != nullptr ? take_number() : 0; pairs > 0; --pairs) {
    const bool matches = take_text() == key;
    if (const std::string_view value = take_text(); matches) {
      return value;
    }
  }
  return {};
}

BatchReader::BatchReader(Owned<ArrowArrayStream> stream, std::string name,
                         const ArrowSource* source)
    : stream_(std::move(stream)), name_(std::move(name)), source_(source) {
  if (stream_.empty()) {
    throw InputError(fmt::format("cannot read {}: it has been released", name_));
  }
  check(stream_->get_schema(&*stream_, &*schema_));
  if (std::string_view(schema_->format) != "+s") {
    throw InputError(fmt::format("cannot read {}: it is one column, and not a table", name_));
  }
}

Owned<ArrowArray> BatchReader::next() {
  Owned<ArrowArray> batch;
  check(stream_->get_next(&*stream_, &*batch));
  const auto has_every_row = [&](const ArrowArray* column) {
    return column->length >= batch->offset + batch->length;
  };
  if (!batch.empty() &&
      (batch->n_children != schema_->n_children ||
       !std::ranges::all_of(std::span(batch->children, batch->n_children), has_every_row))) {
    throw InputError(fmt::format("cannot read {}: a batch does not fit its schema", name_));
  }
  return batch;
}

void BatchReader::check(int status) {
  if (status == 0) {
    return;
  }
  if (source_ != nullptr) {
    source_->throw_cause(*stream_);
  }
  const char* const cause = stream_->get_last_error(&*stream_);
  throw InputError(
      fmt::format("cannot read {}: {}", name_,
                  cause != nullptr ? printable(cause) : std::generic_category().message(status)));
}

std::shared_ptr<const ArrowSource> hold_stream(ArrowArrayStream& stream) {
  return std::make_shared<const HeldStream>(stream);
}

}  // namespace leakbound
