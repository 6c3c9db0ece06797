#pragma once

#include "model/activations/ActivationSpec.h"
#include "model/activations/LayerValues.h"

namespace tensorscope {

/// One checkpoint and what it is to be run on. Making one reads nothing.
struct RunRequest {
    RunRequest(const Snapshot& snapshot, Checkpoint chosen, ModelInput given);

    bool isWaitingForInput() const;
    /// Equal ones give the same values.
    bool operator==(const RunRequest& other) const;

    Checkpoint checkpoint;
    ModelInput input;
    /// For each file that the input names; null for one that is not open.
    std::map<QString, SourcePointer> files;
};

/// The input as one layer's model takes it.
struct FittedInput {
    Tensor tensor;
    inference::Feeds feeds;
    bool isFromPicture = false;
};

/// A model with its input read and tokenized. It is for workers.
class ModelRun {
public:
    /// Throws if the model cannot run. It borrows the tokenizer and the treatment of pictures that it lacks
    /// from `partner`, and passes over the feeds that only the partner takes.
    ModelRun(const RunRequest& request, const Task& task, std::shared_ptr<const Graph> partner = {});

    const CatalogPointer& catalog() const { return m_catalog; }
    const Graph& graph() const { return *m_graph; }
    const Tensor& input() const { return m_input; }
    /// The text of each token, if the input is one sequence and the model has a tokenizer.
    const QStringList& tokens() const { return m_tokens; }

    FittedInput fittedFor(const QString& layer) const;

    /// Runs the model once, and calls `visit` with each one's index, and its value or why there is none.
    using Visit = std::function<void(std::size_t, const Result<Tensor>&)>;
    void forEachValue(const std::vector<LayerValue>& values, const Task& task, const Visit& visit) const;

private:
    std::shared_ptr<const Graph> m_partner;
    CatalogPointer m_catalog;
    std::shared_ptr<const Graph> m_graph;
    ModelInput m_given;
    Tensor m_input;
    inference::Feeds m_feeds;
    QStringList m_tokens;
};

/// The tensor that stands for a file: its first matrix, or the nearest to that. Throws if it has none.
const TensorEntry& mainEntryOf(const Catalog& catalog, const QString& path);

/// Integers of the shape [length] or [batch, length].
bool looksLikeTokenIds(const Tensor& tensor);

} // namespace tensorscope
