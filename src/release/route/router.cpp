#include "release/route/router.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

template <typename Item>
void sort_distinct(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <typename Item>
std::uint32_t place_in(const std::vector<Item>& sorted, const Item& item) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, item) - sorted.begin());
}

/// Rounds down, and gives what is left to the heaviest output.
void set_weights(Route& route, const std::map<std::uint32_t, double>& masses) {
  double total = 0;
  for (const auto& [output, mass] : masses) {
    total += mass;
  }
  route.lines.clear();
  route.weights.clear();
  std::uint64_t sum = 0;
  for (const auto& [output, mass] : masses) {
    const auto weight = static_cast<std::uint64_t>(mass / total * kKernelDenominator);
    if (weight > 0) {
      route.lines.push_back(output);
      route.weights.push_back(weight);
      sum += weight;
    }
  }
  std::uint64_t& heaviest = *std::ranges::max_element(route.weights);
  heaviest = heaviest + kKernelDenominator - sum;
}

[[noreturn]] void refuse_unseen(const Message& cause) {
  throw InputError(message("unseen-values",
                           "{}; or give {} or {} to release such rows outside the guarantee", cause,
                           option("unseen", "blank"), option("unseen", "random")));
}

}  // namespace

Routes::Routes(Mechanism mechanism, Unseen policy)
    : mechanism_(std::move(mechanism)), policy_(policy), blank_(spec().columns.size()) {
  const std::vector<std::size_t> kept = find_columns(spec().reads, spec().keep);
  for (const KernelRow& row : spec().kernel) {
    strata_.push_back(pick(row.input, kept));
  }
  sort_distinct(strata_);
  // Until number_lines(), a route's lines are the numbers of outputs.
  for (const KernelRow& row : spec().kernel) {
    routes_.push_back(
        {row.input, place_in(strata_, pick(row.input, kept)), row.outputs, row.weights});
  }
  strata_.emplace_back(kept.size());
  if (policy != Unseen::kStop) {
    add_unseen_routes(strata_.size() - 1);
  }
  number_lines();
}

std::uint32_t Routes::stratum_of(const Cells& kept) const {
  const auto end = strata_.end() - 1;
  const auto found = std::lower_bound(strata_.begin(), end, kept);
  return static_cast<std::uint32_t>((found != end && *found == kept ? found : end) -
                                    strata_.begin());
}

void Routes::add_unseen_routes(std::size_t seen_strata) {
  const auto blank = static_cast<std::uint32_t>(spec().outputs.size());
  auto masses = policy_ == Unseen::kRandom ? output_masses() : decltype(output_masses())();
  masses.resize(seen_strata + 1);
  for (std::uint32_t stratum = 0; stratum <= seen_strata; ++stratum) {
    const Cells& kept = strata_[stratum];
    routes_.push_back({kept, stratum_of(kept), {blank}, {kKernelDenominator}});
    if (!masses[stratum].empty()) {
      set_weights(routes_.back(), masses[stratum]);
    }
  }
}

/// For each stratum, in proportion to how often each output occurs on the design's table.
std::vector<std::map<std::uint32_t, double>> Routes::output_masses() const {
  std::vector<std::map<std::uint32_t, double>> masses(strata_.size());
  const KernelLookup lookup(spec());
  for (const auto& [input, rows] : mechanism_.counts().select(spec().reads)) {
    const Route& route = routes_[lookup.row_for(input)];
    for (std::size_t i = 0; i < route.lines.size(); ++i) {
      if (const double mass = rows.to_double() * static_cast<double>(route.weights[i]); mass > 0) {
        masses[route.stratum][route.lines[i]] += mass;
      }
    }
  }
  return masses;
}

void Routes::number_lines() {
  std::vector<std::uint32_t> by_text(spec().outputs.size() + 1);
  std::iota(by_text.begin(), by_text.end(), 0);
  std::ranges::stable_sort(by_text, [&](auto a, auto b) { return output(a) < output(b); });
  // Outputs that read alike share the rank of the first of them.
  std::vector<std::uint32_t> rank(by_text.size());
  for (std::uint32_t i = 1; i < by_text.size(); ++i) {
    rank[by_text[i]] = output(by_text[i]) == output(by_text[i - 1]) ? rank[by_text[i - 1]] : i;
  }
  for (const Route& route : routes_) {
    for (const std::uint32_t number : route.lines) {
      lines_.push_back({route.stratum, by_text[rank[number]]});
    }
  }
  sort_distinct(lines_);
  for (Route& route : routes_) {
    std::map<std::uint32_t, std::uint64_t> weight_by_rank;
    for (std::size_t i = 0; i < route.lines.size(); ++i) {
      weight_by_rank[rank[route.lines[i]]] += route.weights[i];
    }
    route.lines.clear();
    route.weights.clear();
    for (const auto& [place, weight] : weight_by_rank) {
      route.lines.push_back(place_in(lines_, Line{route.stratum, by_text[place]}));
      route.weights.push_back(weight);
    }
  }
}

std::size_t Routes::for_unseen(const Cells& kept) const {
  return spec().kernel.size() + stratum_of(kept);
}

const Cells& Routes::output(std::uint32_t number) const {
  return number < spec().outputs.size() ? spec().outputs[number] : blank_;
}

const Cells& Routes::kept_cells(std::uint32_t line) const { return strata_[lines_[line].stratum]; }

const Cells& Routes::output_cells(std::uint32_t line) const { return output(lines_[line].output); }

Cells Routes::cells(std::uint32_t line) const {
  Cells cells = kept_cells(line);
  cells.insert(cells.end(), output_cells(line).begin(), output_cells(line).end());
  return cells;
}

KernelLookup::KernelLookup(const MechanismSpec& spec) : spec_(spec) {
  for (std::size_t row = 0; row < spec.kernel.size(); ++row) {
    rows_.emplace(spec.kernel[row].input, row);
  }
}

Cells KernelLookup::input_of(const Cells& cells) const {
  return {cells.begin(), cells.begin() + std::ssize(spec_.reads)};
}

std::optional<std::size_t> KernelLookup::find(const Cells& cells) const {
  const auto found = rows_.find(input_of(cells));
  return found == rows_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t KernelLookup::row_for(const Cells& cells) const {
  if (const auto row = find(cells)) {
    return *row;
  }
  throw InputError(describe_unseen(cells));
}

std::string KernelLookup::describe_unseen(const Cells& cells) const {
  constexpr std::string_view kWayOut = "design again on a table that has it";
  const Cells input = input_of(cells);
  for (std::size_t column = 0; column < input.size(); ++column) {
    const auto has_value = [&](const KernelRow& row) { return row.input[column] == input[column]; };
    if (std::none_of(spec_.kernel.begin(), spec_.kernel.end(), has_value)) {
      return fmt::format("the mechanism has never seen the value {} in column {}; {}",
                         in_quotes(input[column]), in_quotes(spec_.reads[column]), kWayOut);
    }
  }
  return fmt::format("the mechanism has never seen the combination {} in columns {}; {}",
                     describe_cells(input), describe_cells(spec_.reads), kWayOut);
}

Router::Router(const Routes& routes, Columns counted)
    : routes_(routes),
      counted_(std::move(counted)),
      lookup_(routes.spec()),
      all_recoder_(routes.spec().coding, counted_),
      reads_recoder_(routes.spec().coding, routes.spec().reads),
      kept_recoder_(routes.spec().coding, routes.spec().keep),
      reads_(find_columns(counted_, routes.spec().reads)),
      kept_(find_columns(counted_, routes.spec().keep)) {
  if (has_columns(counted_, routes.spec().secret)) {
    secret_ = find_columns(counted_, routes.spec().secret);
  }
  if (routes.spec().confidence && has_secret()) {
    sampled_ = SampledSecrets(routes.spec(), routes.design_counts(), counted_);
  }
}

bool Router::can_check_bound() const {
  return has_secret() && has_columns(counted_, context_columns(routes_.spec()));
}

bool Router::was_sampled(const Cells& coded) const {
  const std::optional<std::string> secret = sampled_.describe_unsampled(coded);
  if (secret && routes_.policy() == Unseen::kStop) {
    refuse_unseen("the population guarantee does not cover " + *secret +
                  ", which no row of the design had; design again on a table that has it");
  }
  return !secret;
}

std::optional<Cells> Router::code(const Recoder& recoder, Cells cells) const {
  try {
    return recoder.apply(std::move(cells));
  } catch (const InputError& error) {
    if (routes_.policy() == Unseen::kStop) {
      refuse_unseen(error.message());
    }
    return std::nullopt;
  }
}

RowKind Router::kind_of(const Cells& cells) const {
  if (const auto coded = code(all_recoder_, cells)) {
    if (const auto row = lookup_.find(*coded)) {
      return was_sampled(*coded) ? RowKind{*row, true, pick(*coded, secret_)}
                                 : RowKind{*row, false};
    }
    if (routes_.policy() == Unseen::kStop) {
      refuse_unseen(lookup_.describe_unseen(*coded));
    }
  }
  return {route_of_uncovered(cells), false};
}

std::size_t Router::route_of_uncovered(const Cells& cells) const {
  // A cell that the mechanism does not read must not change the output, least of all a secret one.
  if (const auto input = code(reads_recoder_, pick(cells, reads_))) {
    if (const auto row = lookup_.find(*input)) {
      return *row;
    }
  }
  const auto kept = code(kept_recoder_, pick(cells, kept_));
  return kept ? routes_.for_unseen(*kept) : routes_.for_unseen_stratum();
}

Counts Router::covered(const Counts& counts) const {
  Counts part(counts.columns());
  for (const auto& [cells, weight] : counts) {
    if (kind_of(cells).covered) {
      part.add(cells, weight);
    }
  }
  return part;
}

}  // namespace leakbound
