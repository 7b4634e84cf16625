// The calls that only Linux has. A port to another system rewrites linux.cpp: the callers do
// without any of them that fails, except that permissions must be copied.
#pragma once

#include <filesystem>

#include "io/descriptor.h"

namespace leakbound {

/// Gives a new file or folder the group, the mode and the POSIX ACLs of the one that it will
/// replace, and takes away any ACL that it inherited. `replacement` is its descriptor, and so far
/// only its owner may have access to it.
///
/// It never opens the new one to anybody who could not read the old. So the group's rights go when
/// the group cannot be kept, and only the owner's remain when an ACL cannot.
void copy_permissions(const std::filesystem::path& old, int replacement);

/// A file without a name vanishes with the process, so even a kill leaves nothing behind. This
/// opens one that name_file() can name later, or nothing where the file system has none.
Descriptor open_unnamed(const std::filesystem::path& folder, unsigned mode);
/// The same, for its owner alone, and it can never be given a name.
Descriptor open_never_named(const std::filesystem::path& folder);
/// Returns false, with errno set, when it fails. It does not replace a file.
bool name_file(const Descriptor& unnamed, const char* name);

/// Starts to write the file to the disk, and does not wait.
void start_syncing(const Descriptor& file);

/// Swaps two names in one step. Returns false where that cannot be done.
bool exchange_names(const char* first, const char* second);

/// Whether the links in this folder, given without links itself, stand for open streams.
bool holds_open_streams(const std::filesystem::path& folder);

}  // namespace leakbound
