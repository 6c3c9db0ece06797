#pragma once

#include "model/core/Task.h"
#include "readers/containers/io/FileSystem.h"

#include <string_view>

// The framing of a .wandb file: blocks of 32 KiB, which hold records in fragments that never cross a block.
namespace tensorscope::wandb {

inline constexpr std::string_view fileHeader(":W&B\xe1\xbe\0", 7);

struct RecordVisitor {
    /// With the offset of its first fragment.
    std::function<void(std::int64_t offset, std::string_view record)> record;
    /// The rest of that block is lost.
    std::function<void(std::int64_t offset)> damage = [](std::int64_t) {};
};

/// Visits the whole records that begin from `position` on and before `stop`, and moves it past them. A live
/// or killed run's file ends inside a record, which is no damage.
void readRecords(const OpenFile& file, std::int64_t& position, std::int64_t stop, const RecordVisitor& visit,
                 const Task& task = {});

} // namespace tensorscope::wandb
