#include "present/report/blocks.h"

#include "base/wording.h"
#include "model/columns.h"
#include "present/charts/svg.h"

namespace leakbound::reporting {
namespace {

using markup::element;
using markup::Markup;

constexpr double kWidestCell = 600;

unsigned byte_at(std::string_view text, std::size_t at) {
  return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
}

/// Hebrew, Arabic and their neighbours, in UTF-8: U+0580 to U+08FF, and U+FB00 to U+FEFF.
bool starts_right_to_left(std::string_view text, std::size_t at) {
  const unsigned first = byte_at(text, at);
  const unsigned second = byte_at(text, at + 1);
  return (first >= 0xd6 && first <= 0xdf) || (first == 0xe0 && second <= 0xa3) ||
         (first == 0xef && second >= 0xac && second <= 0xbb);
}

}  // namespace

Markup prose(std::string_view text) {
  Markup result;
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at >= done && starts_right_to_left(text, at)) {
      std::size_t end = at;
      while (byte_at(text, end) >= 0x80 ||
             (byte_at(text, end) == ' ' && starts_right_to_left(text, end + 1))) {
        ++end;
      }
      result += Markup(text.substr(done, at - done)) + element("bdi", text.substr(at, end - at));
      done = end;
    }
  }
  return result + text.substr(done);
}

Markup paragraph(std::string_view text) { return element("p", prose(text)); }

Markup note(std::string_view text) { return element("p", {{"class", "note"}}, prose(text)); }

Markup section(std::string_view id, std::string_view title, const Markup& body) {
  return element("section", {{"id", id}}, element("h2", title) + body);
}

Markup masthead(bool is_public) {
  return element("header", element("span", element("b", "leakbound") + " report") +
                               element("span", {{"class", is_public ? "badge" : "badge secret"}},
                                       is_public ? "Public form" : "Confidential"));
}

Markup fact(std::string_view label, const Markup& value) {
  return element("div", element("dt", label) + element("dd", value));
}

Markup fact_list(const Markup& facts) { return element("dl", {{"class", "facts"}}, facts); }

Markup facts_of(const Summary& summary, const Columns& skipped) {
  Markup all;
  for (const auto& [label, lines] : summary.facts()) {
    Markup value;
    for (const std::string& line : lines) {
      // Lines that wrap would run into each other.
      value += element("div", prose(lines.size() > 1 ? line + '.' : line));
    }
    all += has_column(skipped, label) ? Markup() : fact(label, value);
  }
  return all;
}

Markup tile(std::string_view label, std::string_view number,
            const std::vector<std::string>& details) {
  Markup lines;
  for (const std::string& detail : details) {
    lines += element("div", detail);
  }
  return element("div",
                 element("dt", label) + element("dd", element("b", number)) + element("dd", lines));
}

Markup tiles(const Markup& each) { return element("dl", {{"class", "tiles"}}, each); }

Markup checksum(const std::string& of_what, const std::string& sum) {
  return element("div", prose(of_what)) + element("code", sum);
}

Markup sign_off_section(const detail::ReleaseRecord& record) {
  Markup facts =
      fact("Date", record.date + " (UTC)") +
      fact("Release", record.sha256.empty() ? Markup("No checksum: it is not one file")
                                            : checksum("SHA-256 of " + record.file, record.sha256));
  for (const char* const label : {"Purpose", "Recipient", "Approver"}) {
    facts += fact(label, element("div", {{"class", "blank"}}, Markup()));
  }
  return section("sign-off", "Sign-off", fact_list(facts));
}

std::string every_name(const Columns& columns) {
  std::string names;
  for (const std::string& column : columns) {
    names += (names.empty() ? "" : ", ") + listed({column});
  }
  return names;
}

std::string capitalised(std::string clause) {
  if (!clause.empty() && clause.front() >= 'a' && clause.front() <= 'z') {
    clause.front() = static_cast<char>(clause.front() - 'a' + 'A');
  }
  return clause;
}

std::string sentence(std::string clause) { return capitalised(std::move(clause)) + '.'; }

std::string named(const Columns& columns) {
  constexpr std::size_t kMostJoined = 8;
  if (columns.size() < 2 || columns.size() > kMostJoined) {
    return listed(columns);
  }
  return listed({columns.begin(), columns.end() - 1}) + " and " + listed({columns.back()});
}

std::string label_of(const Cells& cells) {
  std::string label;
  for (const std::string& cell : cells) {
    label += label.empty() ? "" : ", ";
    label += cell.empty() ? "(empty)" : svg::fitted(cell, kWidestCell);
  }
  return label;
}

}  // namespace leakbound::reporting
