#include "methods/methods.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "methods/chi2/mechanisms.h"

namespace leakbound {

namespace {

struct Method {
  std::string_view name;
  Construction (*build)(const MethodInput&);
};

constexpr std::array kMethods = {
    Method{"singular-vector", singular_vector_method},
    Method{"linear-program", linear_program_method},
    Method{"watchdog", watchdog_method},
    Method{"subset-merging", subset_merging_method},
    Method{"frl", representation_method},
    Method{"sfrl", representation_method},
    Method{"efrl", representation_method},
    Method{"esfrl", representation_method},
    Method{"poisson", representation_method},
};

const Method& find_method(const std::string& name) {
  const auto* found = std::ranges::find(kMethods, name, &Method::name);
  if (found != kMethods.end()) {
    return *found;
  }
  std::vector<std::string> names = published_methods();
  names.insert(names.begin(), "optimal");
  const auto nearest = nearest_name(name, names);
  throw InputError(fmt::format("unknown method {}; {}", in_quotes(name),
                               nearest ? fmt::format("did you mean {}?", in_quotes(*nearest))
                                       : fmt::format("choose from {}", fmt::join(names, ", "))));
}

}  // namespace

std::vector<std::string> published_methods() {
  std::vector<std::string> names;
  names.reserve(kMethods.size());
  for (const Method& method : kMethods) {
    names.emplace_back(method.name);
  }
  return names;
}

void validate_method(const Problem& problem) {
  if (!problem.reverse_channel.empty()) {
    if (problem.method != "singular-vector") {
      throw InputError("a reverse channel applies only to method singular-vector");
    }
    chi2::validate_reverse_channel(problem.reverse_channel);
    if (problem.as_values || !problem.keep.empty()) {
      throw InputError(
          "a reverse channel acts on two groups, so it goes with neither as-values nor kept "
          "columns");
    }
  }
  if (problem.method == "optimal") {
    return;
  }
  find_method(problem.method);
  if (problem.utility != Utility::kInformation) {
    throw InputError(method_refusal(problem.method, "information utility"));
  }
}

Construction build_method(const MethodInput& input) {
  return find_method(input.problem.method).build(input);
}

}  // namespace leakbound
