#include "table/read/respelling.h"

#include <algorithm>
#include <iterator>

namespace leakbound {

Respelling::Respelling(const Cells& known) {
  for (const std::string& text : std::set(known.begin(), known.end())) {
    if (auto meaning = meaning_of(text)) {
      by_meaning_[{meaning->kind, std::move(meaning->value)}].push_back(
          {text, meaning->is_written});
    }
  }
}

std::string Respelling::apply(std::string cell) const {
  const auto meaning = by_meaning_.empty() ? std::nullopt : meaning_of(cell);
  const auto found =
      meaning ? by_meaning_.find({meaning->kind, meaning->value}) : by_meaning_.end();
  // A mechanism that tells two spellings apart leaves no way to choose between them.
  if (!meaning || found == by_meaning_.end() || found->second.size() > 1) {
    return cell;
  }
  const Known& known = found->second.front();
  if (cell != known.text && !meaning->is_written && !known.is_written) {
    return cell;
  }
  const std::scoped_lock lock(mutex_);
  seen_[known.text].insert(std::move(cell));
  return known.text;
}

std::optional<std::pair<std::string, std::string>> Respelling::clash() const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [value, cells] : seen_) {
    if (cells.size() > 1) {
      return std::pair(*std::next(cells.begin()), *cells.begin());
    }
  }
  return std::nullopt;
}

bool Respelling::changed_any() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(seen_, [](const auto& entry) {
    return entry.second.size() > 1 || *entry.second.begin() != entry.first;
  });
}

}  // namespace leakbound
