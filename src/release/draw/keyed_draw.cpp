#include "release/draw/keyed_draw.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/count_up_to.h"
#include "store/hash_batch.h"

namespace leakbound {
namespace {

/// Depends on what the mechanism does and on nothing else: not on the order in which its file lists
/// rows and outputs, nor on its criterion or its certificate.
Digest fingerprint(const Routes& routes) {
  const MechanismSpec& spec = routes.spec();
  std::vector<const Route*> rows;
  rows.reserve(spec.kernel.size());
  for (std::size_t row = 0; row < spec.kernel.size(); ++row) {
    rows.push_back(&routes.all()[row]);
  }
  std::ranges::sort(rows, [](const Route* a, const Route* b) { return a->input < b->input; });
  // A label can be long and be named by many rows, so each is hashed once.
  std::vector<Digest> outputs;
  outputs.reserve(routes.lines().size());
  for (std::uint32_t line = 0; line < routes.lines().size(); ++line) {
    outputs.push_back(hash(HashInput().texts(routes.output_cells(line))));
  }
  HashInput message;
  message.text("leakbound mechanism 1").texts(spec.reads).texts(spec.columns).number(rows.size());
  for (const Route* row : rows) {
    message.texts(row->input).number(row->lines.size());
    for (std::size_t i = 0; i < row->lines.size(); ++i) {
      message.digest(outputs[row->lines[i]]).number(row->weights[i]);
    }
  }
  return hash(message);
}

}  // namespace

KeyedDraw::KeyedDraw(const SecretKey& key, const Routes& routes)
    : key_(key), fingerprint_(fingerprint(routes)) {
  before_id_.text("leakbound draw 1").digest(fingerprint_);
  for (const Route& route : routes.all()) {
    std::vector<std::uint64_t>& ends = ends_.emplace_back(route.weights.size());
    std::partial_sum(route.weights.begin(), route.weights.end(), ends.begin());
    after_id_.emplace_back().texts(route.input);
  }
}

// Not by a Sampler, whose layout is free to change.
std::vector<std::size_t> KeyedDraw::draw(std::span<const std::string> ids,
                                         std::span<const std::size_t> routes) const {
  static_assert(std::endian::native == std::endian::little);
  HashBatch batch(key_);
  for (std::size_t row = 0; row < ids.size(); ++row) {
    if (ends_[routes[row]].size() > 1) {
      // The id is hashed as HashInput::text() writes it.
      const std::uint64_t size = ids[row].size();
      batch.add({before_id_.bytes(),
                 {reinterpret_cast<const char*>(&size), sizeof(size)},
                 ids[row],
                 after_id_[routes[row]].bytes()});
    }
  }
  const std::vector<std::uint64_t> bits = batch.finish();
  auto next = bits.begin();
  std::vector<std::size_t> places(ids.size());
  for (std::size_t row = 0; row < ids.size(); ++row) {
    if (const std::vector<std::uint64_t>& ends = ends_[routes[row]]; ends.size() > 1) {
      places[row] = count_up_to(ends, *next++ % kKernelDenominator);
    }
  }
  return places;
}

}  // namespace leakbound
