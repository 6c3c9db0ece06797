#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"

namespace tensorscope::tflite {

struct Model;

/// The file's FlatBuffer in memory, verified, with holes where its large buffers lie. The library needs it in
/// one piece, but neither it nor we look into a buffer, whose values are read from the file.
class Outline {
public:
    /// Throws if the file is cut off or damaged.
    Outline(ByteRange file, const Task& task);

    const Model& model() const;
    const ByteRange& file() const { return m_file; }
    /// The file's own bytes, for a place in the outline.
    ByteRange bytesAt(const void* start, std::int64_t count) const;

private:
    ByteRange m_file;
    std::unique_ptr<std::uint8_t, void (*)(void*)> m_bytes{nullptr, std::free};
};

} // namespace tensorscope::tflite
