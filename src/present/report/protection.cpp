// Who a bound does and does not protect against.

#include <fmt/format.h>

#include "base/wording.h"
#include "model/criterion_traits.h"
#include "present/report/blocks.h"
#include "present/report/claim.h"
#include "present/summary/grouped_facts.h"

namespace leakbound::reporting {
namespace {

using markup::element;
using markup::Markup;

Markup item(std::string_view who, const std::string& why) {
  return element("li", element("strong", prose(who)) + " " + prose(why));
}

Markup protected_against(const Claim& claim) {
  if (claim.verdict == Verdict::kFails) {
    return item("No one, at the level claimed.", "The bound fails on this table.");
  }
  const std::string who =
      claim.known().empty()
          ? "Someone who sees one person's released row."
          : fmt::format("Someone who already knows a person's {}, and sees the rest of their row.",
                        named(claim.known()));
  Markup items =
      item(who, claim.verdict == Verdict::kHolds || claim.verdict == Verdict::kUncertified
                    ? fmt::format("What {} adds to their knowledge of that person's {} is bounded.",
                                  claim.keep.empty() ? "it" : "the rest", named(claim.secret))
                    : "But only if these rows are distributed as those behind the design were.");
  items +=
      item("Someone who sees only that row, and knows the method and the statistics.",
           fmt::format("They may have {} and all the table's counts, so long as they see "
                       "no other row and do not know this person's true values.",
                       claim.group_size ? "every group's mix of secrets" : "the whole mechanism"));
  if (claim.readers.file.bound == Assurance::kProven) {
    items += item(
        "Someone who has the whole file.",
        "That holds within the limits given above, so long as they know nobody's true values.");
  }
  if (claim.survey_weight) {
    items += item("Someone who thinks of the weighted population.",
                  fmt::format("The bound covers the rows both as they stand and weighted by {}.",
                              listed({*claim.survey_weight})));
  }
  if (claim.is_confidence_certified) {
    items +=
        item("Someone who sees a row from the same population.",
             fmt::format("That holds with {}, if the design's rows were drawn independently, for "
                         "people whose {} those rows showed.{}",
                         confidence_level(claim.confidence.value_or(0)),
                         claim.is_learned ? "secret" : "values",
                         claim.is_learned ? std::string(" ") + kLearnedConfidenceLimits : "") +
                 (claim.assumes_largest_weight ? std::string(" ") + kLargestWeightAssumption : ""));
  }
  if (claim.earlier_releases > 0) {
    items += item("Someone who has that person's earlier rows too.",
                  fmt::format("The bound is on this release together with the {} that it was "
                              "designed to follow, and with no other.",
                              counted(claim.earlier_releases, "release")));
  }
  if (!claim.priority.empty()) {
    items += item(fmt::format("Someone who is after {}.", named(claim.priority)),
                  "A row tells no more about that, on average, than about the rest of the secret.");
  }
  return items;
}

Markup gaps_in_criterion(const Claim& claim) {
  const std::string& name = claim.criterion.name;
  const CriterionTraits* traits = find_criterion(name);
  const bool limits_rises = traits != nullptr && traits->limits_rises;
  if (claim.criterion.epsilon <= kSmallestExactBound || (limits_rises && traits->limits_falls)) {
    return {};
  }
  if (traits != nullptr && !traits->bounds_each_output) {
    return item("Someone who meets a revealing row.",
                fmt::format("{} weighs each output by how often it occurs, so a rare one may give "
                            "the secret away entirely.",
                            name));
  }
  if (limits_rises) {
    return item("Someone who wants to rule a value out.",
                name + " limits how far a chance rises, and not how far it falls.");
  }
  return item("Someone who is after a rare value.",
              fmt::format("Under {} its chance may grow many times over, or fall to zero.", name));
}

Markup gaps_in_rows(const Claim& claim) {
  Markup items;
  if (claim.has_unseen_rows) {
    items += item("Someone who meets a row with an unseen value.",
                  "The mechanism was not designed for those rows, and no bound covers them.");
  }
  if (claim.published_id) {
    items += item("Someone who can look up an id.",
                  fmt::format("{} links each row to whatever else is known of that person.",
                              listed({*claim.published_id})));
  }
  if (!claim.shuffled.value_or(false)) {
    items += item("Someone who knows the order of the rows.",
                  claim.shuffled ? "This release keeps it, so its rows can be matched by position."
                                 : "Unless a release is shuffled, its rows can be matched by "
                                   "position.");
  }
  return items;
}

std::string explain_known_values(const Claim& claim) {
  std::string text = fmt::format(
      "That is not protected, and the release itself can teach them what it says about {}.",
      named(claim.secret));
  if (claim.group_size) {
    text += std::string(" ") + kGroupingDiscloses;
  } else if (claim.reads_secret) {
    text +=
        " The mechanism reads the secret, so the released row tells them more still, and "
        "nothing bounds that.";
  } else if (claim.draw == DrawMethod::kExact) {
    text +=
        " An exact draw depends on everyone's secret, so the other rows can tell them more "
        "still.";
  }
  return text;
}

Markup not_protected_against(const Claim& claim) {
  Markup items = gaps_in_criterion(claim);
  items += item(fmt::format("Someone who knows a person's true {}.", named(claim.useful)),
                explain_known_values(claim));
  items +=
      claim.is_learned ? item("Someone who has the mechanism file, and true values.",
                              "Its trees were trained on the secrets, and can guess a secret from "
                              "a true row. Keep the file private.")
      : claim.group_size
          ? item("Someone who looks for a rare value.",
                 "Every true value is published, so a rare one shows that its holder is in the "
                 "table, and points to their group.")
          : item("Someone who studies the labels and the totals.",
                 "The mechanism is computed from the secrets, and a release shows which values it "
                 "joins or moves. Assume that the counts of the secret for each value can be "
                 "learned. Where few people hold a value, those counts are their secrets.");
  if (!claim.keep.empty()) {
    items += item(fmt::format("Someone who reasons from {}.", named(claim.keep)),
                  fmt::format("That is published in each row, and nothing bounds what it reveals. "
                              "It may give {} away by itself.",
                              named(claim.secret)));
  }
  if (!claim.given.empty()) {
    items += item(
        fmt::format("Someone who does not know {}.", named(claim.given)),
        fmt::format("A row may show that, and so all that it tells of {}.", named(claim.secret)));
  }
  if (claim.is_separate) {
    items +=
        item("Someone who is after a combination of the secret columns.",
             "Each is bounded on its own. A row may say much more about two together, or about "
             "one to a reader who knows another.");
  }
  for (const std::string& limit : claim.coded_secret_limits) {
    items += item("Someone who wants finer detail.", limit);
  }
  items += item("Someone who links the row to anything else.",
                "Other columns, a fresh release or a second row of the same person can reveal "
                "far more. Bounds do not add up.");
  items += gaps_in_rows(claim);
  items += claim.is_confidence_certified
               ? item("Someone who sees rows from elsewhere.",
                      "Nothing is promised for another population, or one that has changed.")
               : item("Someone who sees another table's rows.",
                      "A subset, next year's table or the population behind a sample will almost "
                      "surely exceed the bound.");
  return items;
}

}  // namespace

Markup readers_section(const ReaderVerdicts& readers) {
  Markup facts;
  for (const ReaderVerdict* reader : readers.all()) {
    facts += fact(reader->name, prose(sentence(spell(describe_verdict(*reader)))));
  }
  return section(
      "readers", "What is proven, and for whom",
      fact_list(facts) +
          note("Row has one person's released row. File has every row, label and group size too, "
               "and perhaps the counts and the mechanism. Informed knows some of the person's true "
               "values. Repeated has two releases about the same people. Each proof is for that "
               "reader alone: none covers someone with both the whole file and true values."));
}

Markup protection_section(const Claim& claim) {
  const auto side = [](std::string_view kind, std::string_view title, const Markup& items) {
    return element("div", {{"class", kind}}, element("h3", title) + element("ul", items));
  };
  std::string limit =
      "This is not differential privacy: it does not hide that a person is in the table. ";
  if (claim.group_size) {
    limit += "The bound holds exactly for the people in each group.";
  } else if (claim.draw == DrawMethod::kExact) {
    limit +=
        "The bound is on chances. With this exact draw, each group's count of each secret value is "
        "within one person of what those chances give.";
  } else {
    limit +=
        "The bound is on chances. With independent draws, the shares within one released file "
        "scatter around them, most in small groups.";
  }
  return section(
      "protection", "Who it protects against",
      element("div", {{"class", "sides"}},
              side("yes", "It protects against", protected_against(claim)) +
                  side("no", "It does not protect against", not_protected_against(claim))) +
          note(limit));
}

}  // namespace leakbound::reporting
