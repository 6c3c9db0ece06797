#pragma once

#include "model/inference/Array.h"

#include <optional>

namespace tensorscope {

/// How a model's own files, or its architecture's custom, say that a picture becomes its input. The steps are
/// in the order of the members.
struct PicturePreparation {
    struct Size {
        std::int64_t height = 0;
        std::int64_t width = 0;
    };
    enum class Filter { Nearest, Triangle, Cubic, Lanczos };

    /// At most one of these two is set. The second keeps the picture's proportions.
    std::optional<Size> size;
    std::optional<std::int64_t> shortestEdge;
    Filter filter = Filter::Triangle;
    /// Cut out of the middle.
    std::optional<Size> crop;
    /// Multiplies 0 … 255.
    double scale = 1.0 / 255;
    /// One for each channel, or one for all.
    std::vector<float> mean{0};
    std::vector<float> deviation{1};
    /// Why it cannot be followed. Empty if it can.
    QString refusal;

    /// Both take and give float32 [H, W, C]. This resizes as Pillow does, so its values stay whole, and
    /// crops.
    inference::Array framed(const inference::Array& pixels) const;
    inference::Array normalized(const inference::Array& pixels) const;
};

} // namespace tensorscope
