#include "certify/kernel_columns.h"

#include <algorithm>

namespace leakbound::certify {

Inputs inputs_of(const MechanismSpec& spec) {
  Inputs inputs{spec.reads, {}, spec.useful};
  for (const KernelRow& row : spec.kernel) {
    inputs.tuples.push_back(row.input);
  }
  return inputs;
}

Channel whole_channel(const MechanismSpec& spec) {
  Channel channel;
  Alphabet outputs = Alphabet::of_width(spec.columns.size());
  for (const Cells& cells : spec.outputs) {
    channel.distinct.push_back(outputs.add(cells));
  }
  channel.arcs.resize(outputs.size());
  for (std::uint32_t x = 0; x < spec.kernel.size(); ++x) {
    const KernelRow& row = spec.kernel[x];
    for (std::size_t i = 0; i < row.outputs.size(); ++i) {
      std::vector<Arc>& arcs = channel.arcs[channel.distinct[row.outputs[i]]];
      if (arcs.empty() || arcs.back().input != x) {
        arcs.push_back({x, 0});
      }
      arcs.back().weight += row.weights[i];
    }
  }
  for (std::vector<Arc>& arcs : channel.arcs) {
    std::ranges::stable_sort(arcs, {}, &Arc::weight);
  }
  return channel;
}

}  // namespace leakbound::certify
