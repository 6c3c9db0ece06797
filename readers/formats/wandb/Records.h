#pragma once

#include "readers/containers/io/ProtobufWire.h"
#include "readers/containers/json/Json.h"

// The messages in a .wandb file. Most of it is summaries and console text, which are skipped by their field
// number, so the few fields that count are read straight from the wire.
namespace tensorscope::wandb {

/// The fields of a record, of which it has one.
enum RecordKind {
    HistoryRow = 2,
    Summary = 3,
    Output = 4,
    Config = 5,
    Stats = 7,
    Metric = 12,
    RawOutput = 13,
    RunStart = 17
};

/// A value under a key, or since version 0.18 under a path of keys.
struct Item {
    std::vector<std::string_view> path;
    std::string_view json;

    void read(std::string_view message);
};

/// Each item in that field of the message replaces what lay under its path.
void setItems(Json& tree, std::string_view message, std::uint64_t field);
/// A config or summary record, with its updates and removals.
void applyChanges(Json& tree, std::string_view message);

} // namespace tensorscope::wandb
