#include "base/message.h"

#include <gtest/gtest.h>

#include "leakbound/error.h"

namespace leakbound {
namespace {

std::string in_brackets(const MessagePart& part) { return '[' + part.text + ']'; }

TEST(Message, IsSpelledAsACommandLineByDefault) {
  EXPECT_EQ(spell(compose("{}, {}, {}, {} or {}", option("TABLE"), option("o", "m.json"),
                          option("skip-last", "2"), option_for_column("bins", "a b", "1,2"),
                          command("key"))),
            "TABLE, -o m.json, --skip-last 2, --bins 'a b=1,2' or leakbound key");
}

TEST(Message, LeavesTheUsersTextAloneInEverySpelling) {
  const Message said = compose("{} has {} rows; give {}", "--skip {}", 3, option("skip"));
  EXPECT_EQ(spell(said, in_brackets), "--skip {} has 3 rows; give [skip]");
}

TEST(Message, AnErrorKeepsItsCodeAndItsOptionsWhenWordsArePutAroundIt) {
  const InputError inner(message("wrong-encoding", "give {}", option("encoding")));
  const InputError outer(compose("line {}: {}", 7, inner.message()));
  EXPECT_STREQ(outer.what(), "line 7: give --encoding");
  EXPECT_EQ(outer.message().code, "wrong-encoding");
  EXPECT_EQ(spell(outer.message(), in_brackets), "line 7: give [encoding]");
  EXPECT_EQ(spell(InputError("plain").message()), "plain");
}

}  // namespace
}  // namespace leakbound
