#pragma once

#include "model/tensor/Tensor.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// A logged clip, reduced to what its picture needs.
struct Waveform {
    /// Decodes it, so it is for workers.
    static Waveform of(const Tensor& clip);

    QString description;
    double seconds = 0;
    std::vector<Interval> envelope;

    /// At full scale, unless it is louder, so that clips can be compared.
    Panel panel(int colorIndex) const;
};

} // namespace tensorscope
