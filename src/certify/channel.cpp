#include "certify/channel.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound::certify {

static_assert(sizeof(unsigned long) >= sizeof(std::uint64_t), "GMP must take a weight whole");

namespace {

constexpr std::size_t kOutputsPerReport = 256;
thread_local CheckWatcher* current_watcher = nullptr;

/// `rows` has the kernel row of each input.
Channel channel_of(const MechanismSpec& spec, const std::vector<const KernelRow*>& rows) {
  Channel channel;
  Alphabet outputs = Alphabet::of_width(spec.columns.size());
  for (const Cells& cells : spec.outputs) {
    channel.distinct.push_back(outputs.add(cells));
  }
  channel.arcs.resize(outputs.size());
  for (std::uint32_t x = 0; x < rows.size(); ++x) {
    for (std::size_t i = 0; i < rows[x]->outputs.size(); ++i) {
      std::vector<Arc>& arcs = channel.arcs[channel.distinct[rows[x]->outputs[i]]];
      if (arcs.empty() || arcs.back().input != x) {
        arcs.push_back({x, 0});
      }
      arcs.back().weight += rows[x]->weights[i];
    }
  }
  return channel;
}

}  // namespace

Channel make_channel(const Joint& joint, const MechanismSpec& spec) {
  std::vector<const KernelRow*> rows(joint.inputs.size());
  for (const KernelRow& row : spec.kernel) {
    if (const auto x = joint.input_values.find(row.input)) {
      rows[*x] = &row;
    }
  }
  for (std::uint32_t x = 0; x < rows.size(); ++x) {
    if (rows[x] == nullptr) {
      throw InputError(
          "the mechanism has never seen " + describe_cells(joint.input_values.tuple(x)) + " in " +
          describe_cells(spec.reads) + "; design it again on a table that has this value");
    }
  }
  return channel_of(spec, rows);
}

Channel identity_channel(const Joint& joint) {
  Channel channel;
  for (std::uint32_t x = 0; x < joint.inputs.size(); ++x) {
    channel.arcs.push_back({{x, kKernelDenominator}});
    channel.distinct.push_back(x);
  }
  return channel;
}

CheckWatcher::CheckWatcher(std::function<void(double)> report)
    : report_(std::move(report)), outer_(std::exchange(current_watcher, this)) {}

CheckWatcher::~CheckWatcher() { current_watcher = outer_; }

void CheckWatcher::advance(double share_of_pass) {
  // A plain check goes over the outputs three times, and others more often.
  constexpr double kUsualPasses = 3;
  report_(std::min((passes_ + share_of_pass) / kUsualPasses, 1.0));
  passes_ += share_of_pass == 1 ? 1 : 0;
}

void for_each_output(const Joint& joint, const Channel& channel,
                     const std::function<void(const Output&)>& visit) {
  Output output;
  output.mass.resize(joint.secret_mass.size());
  for (std::uint32_t u = 0; u < channel.arcs.size(); ++u) {
    if (current_watcher != nullptr && channel.arcs.size() >= kOutputsPerReport &&
        (channel.arcs.size() - 1 - u) % kOutputsPerReport == 0) {
      current_watcher->advance((u + 1.0) / static_cast<double>(channel.arcs.size()));
    }
    if (channel.arcs[u].empty()) {
      continue;
    }
    for (const Arc& arc : channel.arcs[u]) {
      for (const Mass& secret : joint.inputs[arc.input].secrets) {
        mpz_class& mass = output.mass[secret.value];
        if (sgn(mass) == 0) {
          output.secrets.push_back(secret.value);
        }
        mpz_addmul_ui(mass.get_mpz_t(), secret.amount.get_mpz_t(), arc.weight);
      }
    }
    output.index = u;
    output.total = 0;
    for (const std::uint32_t s : output.secrets) {
      output.total += output.mass[s];
    }
    visit(output);
    for (const std::uint32_t s : output.secrets) {
      output.mass[s] = 0;
    }
    output.secrets.clear();
  }
}

mpz_class total_output_mass(const Joint& joint) {
  return joint.total * static_cast<unsigned long>(kKernelDenominator);
}

Inputs inputs_of(const MechanismSpec& spec) {
  Inputs inputs{spec.reads, {}, spec.useful};
  for (const KernelRow& row : spec.kernel) {
    inputs.tuples.push_back(row.input);
  }
  return inputs;
}

Channel whole_channel(const MechanismSpec& spec) {
  std::vector<const KernelRow*> rows;
  rows.reserve(spec.kernel.size());
  for (const KernelRow& row : spec.kernel) {
    rows.push_back(&row);
  }
  Channel channel = channel_of(spec, rows);
  for (std::vector<Arc>& arcs : channel.arcs) {
    std::ranges::stable_sort(arcs, {}, &Arc::weight);
  }
  return channel;
}

}  // namespace leakbound::certify
