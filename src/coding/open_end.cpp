#include "coding/open_end.h"

#include <array>

#include "base/cell_text.h"
#include "base/text.h"
#include "coding/numbers.h"

namespace leakbound {
namespace {

struct EndForm {
  std::string_view before;
  std::string_view after;
  bool is_above;
  bool includes_limit;
};

constexpr std::array kEndForms = {EndForm{"", "+", true, true},
                                  EndForm{">=", "", true, true},
                                  EndForm{"≥", "", true, true},
                                  EndForm{">", "", true, false},
                                  EndForm{"<=", "", false, true},
                                  EndForm{"≤", "", false, true},
                                  EndForm{"<", "", false, false},
                                  EndForm{"over ", "", true, false},
                                  EndForm{"more than ", "", true, false},
                                  EndForm{"under ", "", false, false},
                                  EndForm{"less than ", "", false, false},
                                  EndForm{"", " and over", true, true},
                                  EndForm{"", " or more", true, true},
                                  EndForm{"", " or older", true, true},
                                  EndForm{"", " or over", true, true},
                                  EndForm{"", " and older", true, true},
                                  EndForm{"", " and above", true, true},
                                  EndForm{"above ", "", true, false},
                                  EndForm{"below ", "", false, false},
                                  EndForm{"", " or under", false, true},
                                  EndForm{"", " or younger", false, true},
                                  EndForm{"", " and under", false, true},
                                  EndForm{"", " or less", false, true}};

}  // namespace

std::optional<OpenEnd> read_open_end(std::string_view cell) {
  const std::string text = ascii_lower_case(without_padding(cell));
  for (const auto& [before, after, is_above, includes_limit] : kEndForms) {
    if (!text.starts_with(before) || !text.ends_with(after)) {
      continue;
    }
    const std::string limit(without_padding(
        std::string_view(text).substr(before.size(), text.size() - before.size() - after.size())));
    if (read_number(limit, '.') || read_number(limit, ',')) {
      return OpenEnd{limit, is_above, includes_limit};
    }
  }
  return std::nullopt;
}

}  // namespace leakbound
