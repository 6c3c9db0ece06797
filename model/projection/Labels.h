#pragma once

#include "model/heatmap/TensorStep.h"
#include "model/run/LoggedEmbedding.h"

namespace tensorscope {

/// A tensor as the rows that become points, with what is known of them.
struct LabelledRows {
    TensorStep::LoadedPointer loaded;
    /// After the slice, and without leading axes of size 1, it is `[first axis, rest]`.
    Tensor matrix;
    RowLabels labels;
    /// Why there are no labels, though there should be.
    std::optional<Error> problem;
};

/// The labels are those of `labelTensor` if that is given; else the projector's metadata, or the tokens of a
/// language model's embedding.
LabelledRows labelledRowsOf(const TensorStep& tensor, const QString& labelTensor, const Task& task);

/// The first column whose items repeat, and are few enough to be told apart by colour.
std::optional<std::size_t> classColumnOf(const RowLabels& labels);

} // namespace tensorscope
