// The flags for bins, missing and rare values, and the cells of a column that they are fitted to.

#include "leakbound/coding.h"

#include <algorithm>

#include "app/options/coding_options.h"
#include "base/text.h"
#include "coding/notation.h"
#include "coding/recoder.h"
#include "fuzz/target.h"
#include "store/mechanism_format.h"

namespace leakbound::fuzz {
namespace {

constexpr const char* kColumn = "y";

/// Lines such as "--bins y=1,2" are flags, and the others are cells.
void read_lines(std::string_view input, app::Arguments& arguments, Counts& counts) {
  for (const std::string& line : split(input, '\n')) {
    if (const std::size_t gap = line.find(' ');
        line.starts_with("--") && gap != std::string::npos) {
      arguments.add(line.substr(2, gap - 2), {line.substr(gap + 1)});
    } else {
      counts.add({line});
    }
  }
}

void check_bins(const Counts& counts, const Coding& coding) {
  const ColumnCoding& bins = coding.at(kColumn);
  const ColumnCoding plain{.kind = bins.kind, .date_order = "ymd"};
  const Recoder recoder(coding, {kColumn});
  for (const auto& [cells, weight] : counts) {
    const auto bin = static_cast<std::size_t>(
        std::ranges::find(bins.labels, recoder.apply(cells).front()) - bins.labels.begin());
    for (const Decimal& value : readings_of(cells.front(), bins)) {
      const auto is_below = [&](std::size_t edge) {
        return value < readings_of(bins.edges[edge], plain).front();
      };
      require(bin == bins.labels.size() ||
                  ((bin == 0 || !is_below(bin - 1)) && (bin == bins.edges.size() || is_below(bin))),
              "a value lies in its bin");
    }
  }
}

/// Through a mechanism that releases nothing, which any table certifies.
void check_saved(const Counts& coded, const Coding& coding) {
  MechanismSpec spec;
  spec.secret = {"s"};
  spec.useful = spec.reads = {kColumn};
  spec.columns = {"u"};
  spec.outputs = {{"all"}};
  spec.coding = coding;
  Counts counts({"s", kColumn});
  for (const auto& [cells, weight] : coded) {
    counts.add({"", cells.front()}, weight);
    spec.kernel.push_back({cells, {0}, {kKernelDenominator}});
  }
  const std::string text = mechanism_text(Mechanism::certify(counts, spec));
  require(parse_mechanism(text, "it").spec == spec, "a coding is read back");
}

bool check_coding(std::string_view input) {
  app::Arguments arguments;
  Counts counts({kColumn});
  read_lines(input, arguments, counts);
  const auto rules =
      unless_refused([&] { return app::rules_for(app::read_coding(arguments), {kColumn}, {}); });
  // The reader of tables lets only UTF-8 through.
  if (!rules || counts.size() == 0 || !is_utf8(input)) {
    return false;
  }
  const auto coding = unless_refused([&] { return fit_coding(counts, *rules); });
  if (!coding || coding->empty()) {
    return false;
  }
  // A table that a coding was fitted to is never refused by it.
  const Counts coded = recode(counts, *coding);
  require(coded.total() == counts.total(), "coding loses no row");
  require_equal(listing(recode(coded, *coding)), listing(coded), "coding twice changes nothing");
  if (rules->bins.contains(kColumn)) {
    check_bins(counts, *coding);
  }
  check_saved(coded, *coding);
  return true;
}

}  // namespace

Target coding_target() {
  return {
      "coding",
      check_coding,
      {"--bins y=18,\"40,5\"\n--missing y=-9\n17\n18.5\n-9.0\nNA\ninf\n[18, 40.5)",
       "--bin-width y=2.5\n--pool-below 2\n1\n1\n3,5\n4\n9",
       "--quantiles Y=3\n--decimal-mark comma\n€1.000\n€2,5\n0\n€7\n€7",
       "--bin-width y=1q\n--date-order dmy\n01/02/2024\n31 Dec 2024\n",
       "--bins y=2020,2021-06-01\n13/01/2020\n02/03/2022",
       "--quantiles y=2\n--date-order ymd\n20240131\n20230101",
       "--pool-below y=2\n--missing ?,x\n--spellings merge\n--numbers merge\nA\na.\n1\n1.0\nb\n?"},
      {"\n(missing)", "\n(other)", "\n(missing 2)", "\n(Other)", "\n--missing ", "\n--pool-below 2",
       "\n--spellings merge", "\n(-inf, inf)", "e999", "e-999", ",000", ".000", "0001", "9999"}};
}

}  // namespace leakbound::fuzz
