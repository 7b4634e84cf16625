#include "table/csv/titles.h"

#include "base/cell_text.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostSetApart = 5;
constexpr std::size_t kFewestRowsBelowTitle = 10;

/// How many rows at the top pass the test. The last row never counts.
template <class Test>
std::size_t leading(Sample rows, const Test& test) {
  return static_cast<std::size_t>(std::find_if_not(rows.begin(), rows.end() - 1, test) -
                                  rows.begin());
}

/// The few lines that an empty one sets apart from a header, whatever they hold.
std::size_t count_set_apart(Sample rows, const Body& body) {
  for (std::size_t i = 1; i <= kMostSetApart && i + 1 < rows.size(); ++i) {
    if (rows[i].begin == rows[i - 1].end || !body.fits(rows[i]) || rows[i].filled < body.used) {
      continue;
    }
    const bool all_fit =
        std::ranges::all_of(rows.first(i), [&](const SampleRow& row) { return body.fits(row); });
    if (is_surely_header(rows.subspan(i)) || (!all_fit && could_be_header(rows.subspan(i)))) {
      return i;
    }
  }
  return 0;
}

}  // namespace

std::size_t count_titles(Sample rows, const Body& body, bool header) {
  const auto is_comment = [](const SampleRow& row) { return row.cell(0).starts_with('#'); };
  const auto is_short_title = [&](const SampleRow& row) {
    return !body.fits(row) && (body.is_sparse(row) || is_comment(row));
  };
  const std::size_t short_titles = leading(rows, is_short_title);
  if (!header) {
    // With no header to mark the start, a padded title must be unlike every row below it.
    const auto is_text_alone = [](const SampleRow& row) {
      return row.used == 1 && !looks_numeric(row.cell(0));
    };
    const std::size_t alone = leading(
        rows, [&](const SampleRow& row) { return is_short_title(row) || is_text_alone(row); });
    const Sample below = rows.subspan(alone);
    const bool stand_out =
        body.used > 3 && below.size() >= kFewestRowsBelowTitle &&
        std::ranges::none_of(below, [&](const SampleRow& row) { return body.is_sparse(row); });
    return stand_out ? alone : short_titles;
  }
  if (const std::size_t apart = count_set_apart(rows, body); apart > 0) {
    return apart;
  }
  // Above a row that is plainly the header, any line with an oddity is a title.
  const std::size_t odd = leading(rows, [&](const SampleRow& row) {
    const bool has_gap = row.filled + (row.cell(0).empty() ? 1 : 0) < body.used;
    return !body.fits(row) || has_gap || is_comment(row) || row.cell(0).ends_with(':');
  });
  if (is_surely_header(rows.subspan(odd))) {
    return odd;
  }
  // A spreadsheet pads titles with separators. A header may leave its first columns unnamed.
  const std::size_t padded = leading(rows, [&](const SampleRow& row) {
    return is_short_title(row) || (body.is_sparse(row) && row.used < body.used);
  });
  if (padded + 1 == rows.size()) {
    return short_titles + 1 < rows.size() ? short_titles : 0;
  }
  const auto is_lone = [&](const SampleRow& row) { return row.filled == 1 || is_short_title(row); };
  const bool all_lone = body.used > 2 && leading(rows, is_lone) >= padded;
  return all_lone || could_be_header(rows.subspan(padded)) ? padded : short_titles;
}

}  // namespace leakbound
