#include "release/draw/keyed_draw.h"

#include <algorithm>
#include <numeric>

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
    : key_(key), routes_(routes), fingerprint_(fingerprint(routes)) {
  for (const Route& route : routes.all()) {
    std::vector<std::uint64_t>& ends = ends_.emplace_back(route.weights.size());
    std::partial_sum(route.weights.begin(), route.weights.end(), ends.begin());
  }
}

// Not by a Sampler, whose layout is free to change.
std::size_t KeyedDraw::draw(std::string_view id, std::size_t route, HashInput& scratch) const {
  const std::vector<std::uint64_t>& ends = ends_[route];
  if (ends.size() == 1) {
    return 0;
  }
  scratch.clear();
  scratch.text("leakbound draw 1").digest(fingerprint_).text(id).texts(routes_.all()[route].input);
  const Digest digest = key_.hash(scratch);
  std::uint64_t bits = 0;
  for (std::size_t byte = 0; byte < sizeof(bits); ++byte) {
    bits |= std::uint64_t{digest[byte]} << (8 * byte);
  }
  return std::ranges::upper_bound(ends, bits % kKernelDenominator) - ends.begin();
}

}  // namespace leakbound
