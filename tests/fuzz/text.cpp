// Users' text on its way into lists, labels, messages and pages.

#include "base/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <set>

#include "app/options/arguments.h"
#include "base/cell_text.h"
#include "coding/labels.h"
#include "fuzz/target.h"
#include "present/html/markup.h"

namespace leakbound::fuzz {
namespace {

/// What a browser makes of text between tags, or between an attribute's quotes.
std::string unescaped(std::string_view source) {
  constexpr std::array<std::pair<std::string_view, char>, 4> kEntities = {
      {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}}};
  require(source.find_first_of("<>\"") == std::string_view::npos, "text opens and closes nothing");
  std::string text;
  while (!source.empty()) {
    const auto* entity = std::ranges::find_if(
        kEntities, [&](const auto& known) { return source.starts_with(known.first); });
    const bool is_plain = entity == kEntities.end();
    require(!is_plain || source.front() != '&', "an ampersand is escaped");
    text += is_plain ? source.front() : entity->second;
    source.remove_prefix(is_plain ? 1 : entity->first.size());
  }
  return text;
}

void check_shown(std::string_view text) {
  for (const std::string& shown : {printable(text), in_quotes(text), markup::visible(text)}) {
    const auto is_control = [](char c) {
      return static_cast<unsigned char>(c) < ' ' || c == '\x7f';
    };
    require(is_utf8(shown) && std::ranges::none_of(shown, is_control) && printable(shown) == shown,
            "what is shown is UTF-8 without controls");
  }
  const std::string source = markup::Markup(text).source();
  require_equal(unescaped(source), markup::visible(text), "a page shows the text");
  require_equal(markup::Attribute("id", text).source(), text.empty() ? "" : " id=\"" + source + '"',
                "an attribute is escaped as text is");
}

std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  return {bytes, bytes + size};
}

void check_tidied(std::string_view text) {
  const std::string tidy = tidied(text);
  require(is_utf8(tidy) && is_utf8(standard_spelling(tidy)), "tidied text is UTF-8");
  require_equal(tidied(tidy), tidy, "tidying twice changes nothing");
  require_equal(mapped(tidy, UTF8PROC_COMPOSE), tidy, "tidied text is in NFC");
  require_equal(tidied(mapped(tidy, UTF8PROC_DECOMPOSE)), tidy, "both forms are tidied alike");
}

/// The values that a group's label lists.
std::set<std::string> members_of(std::string_view label) {
  Cells members(1);
  for (std::size_t at = 0; at < label.size(); ++at) {
    if (label[at] == '|') {
      members.emplace_back();
    } else {
      members.back() += label.at(label[at] == '\\' ? ++at : at);
    }
  }
  return {members.begin(), members.end()};
}

/// The first two items are a group, and the others are further values of its column.
void check_label(const Cells& items) {
  const std::set<std::string> group{items.front(),
                                    items[std::min<std::size_t>(1, items.size() - 1)]};
  const std::string label = group_label({group.begin(), group.end()}, {items.begin(), items.end()});
  require(members_of(label) == group && is_utf8(label), "a label lists its values");
  require(std::ranges::count(items, label) == 0 || group == std::set{label},
          "a label is no other value of its column");
}

bool check_text(std::string_view input) {
  check_shown(input);
  const auto items = unless_refused([&] { return app::split_list("list", std::string(input)); });
  if (items) {
    std::string list;
    for (const std::string& item : *items) {
      list += (list.empty() ? "" : ",") + csv_quoted(item);
    }
    require(app::split_list("list", list) == *items, "a list is read back");
  }
  if (!is_utf8(input)) {
    return false;
  }
  check_tidied(input);
  if (items) {
    check_label(*items);
  }
  return items.has_value();
}

}  // namespace

Target text_target() {
  return {"text",
          check_text,
          {"a,b,a|b", R"("a, ""b""", c\ ,=1)", "<b title='x'>&amp;\x1b[0m", "-3,-3",
           "\u00a0Cafe\u0301\u200b,\uff21\u2019,\u1100\u1161\u11a8"},
          {"\u202e\u202c", "\ufeff", "\u0301", "\u0323", "\u3000", "\uffff", "\u00ad", "\u11a7",
           "\u2000", "\U0001f600", "&lt;"}};
}

}  // namespace leakbound::fuzz
