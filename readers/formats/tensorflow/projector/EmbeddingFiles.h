#pragma once

#include "model/run/LoggedEmbedding.h"
#include "readers/containers/io/Location.h"

namespace tensorscope::tf {

/// Where one step of an embedding lies. The paths are as the projector's configuration spells them.
struct EmbeddingFiles {
    /// The configuration's.
    Location folder;
    /// A table of text, bare float32 values, or the prefix of the checkpoint that holds `variable`.
    QString values;
    QString variable;
    /// It may be empty.
    Shape shape;
    QString metadata;

    bool operator==(const EmbeddingFiles&) const = default;
};

std::shared_ptr<const LoggedEmbedding> embeddingSource(EmbeddingFiles files);

/// A line for each of so many rows, with tabs between the columns, under a header if there are several.
RowLabels parseMetadata(std::string_view text, std::int64_t rows);

} // namespace tensorscope::tf
