#include "release/route/router.h"

#include <string>
#include <utility>

#include "base/message.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {
namespace {

[[noreturn]] void refuse_unseen(const Message& cause) {
  throw InputError(message("unseen-values",
                           "{}; or give {} or {} to release such rows outside the guarantee", cause,
                           option("unseen", "blank"), option("unseen", "random")));
}

}  // namespace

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
