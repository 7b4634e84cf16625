#include "methods/chi2/square_source.h"

#include "model/dense.h"

namespace leakbound::chi2 {

SquareSource::SquareSource(const Source& source) {
  require_sizes(source.secrets(), source.inputs(), source.target_values);
  joint = dense::joint_of(source);
  target = target_channel_of(source);
  spectrum = spectrum_of(joint, target);
}

Matrix target_channel_of(const Source& source) {
  Matrix channel(source.target_values, std::vector<double>(source.inputs()));
  for (std::size_t y = 0; y < source.targets.size(); ++y) {
    for (const auto& [t, chance] : source.targets[y]) {
      channel[t][y] = chance;
    }
  }
  return channel;
}

}  // namespace leakbound::chi2
