#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"
#include "model/tensor/Shape.h"

#include <QStringList>

// The `.metadata` of torch.distributed.checkpoint.
namespace tensorscope::dcp {

/// Where one `torch.save` archive lies.
struct Extent {
    QString file;
    std::int64_t offset = 0;
    std::int64_t length = 0;
    /// What was done to its bytes, such as `stream.zstd/1`; empty for nothing.
    QString transform;
};

/// A tensor, or any other object.
struct Item {
    /// Its keys in the state dict, or else its flat name.
    QStringList keys;
    /// PyTorch's name; empty for what is no tensor.
    QString dtype;
    Shape shape;
    /// Those that hold something and were saved, each with its extent. An object has one extent, and no box.
    std::vector<Region> boxes;
    std::vector<Extent> extents;
};

std::vector<Item> readMetadata(const ByteRange& bytes, const Task& task);

} // namespace tensorscope::dcp
