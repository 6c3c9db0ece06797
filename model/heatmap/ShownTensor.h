#pragma once

#include "model/activations/Activation.h"
#include "model/heatmap/TensorSpec.h"
#include "model/run/TensorTrack.h"

namespace tensorscope {

/// Which tensor to show over steps: a stored one, or a layer's output from each checkpoint of a part.
/// Making one reads nothing.
class TensorChoice {
public:
    /// What to do with an input if the file does not say enough to run a model.
    enum class IfNoModel { Fail, ShowStored };

    /// An address with no name means the part's activations if there is an input, else its first matrix.
    TensorChoice(Snapshot snapshot, const TensorAddress& address, const ActivationSpec& activation = {},
                 IfNoModel ifNoModel = IfNoModel::Fail);

    const TensorTrack& track() const { return m_track; }
    const TensorAddress& address() const { return m_address; }
    const ActivationSpec& activation() const { return m_activation; }
    /// With IfNoModel::ShowStored, only `Loaded::output` tells for certain.
    bool isActivation() const { return m_activation.input.isSet(); }
    bool isWaitingForInput() const;
    /// Equal for two choices and positions only if they load the same tensor.
    using Identity = std::tuple<std::pair<std::shared_ptr<const void>, std::int64_t>, ActivationSpec,
                                std::map<QString, SourcePointer>>;
    Identity identityAt(std::size_t position) const;

    struct Loaded : TensorAtStep {
        /// With the name that was settled on.
        TensorAddress address;
        ArrangementHints hints;
        /// Present if the tensor is a layer's.
        std::optional<Activation> output;
        /// The one tile that is shown, unless the axes are chosen.
        std::optional<int> channel;
        /// Held so that the checkpoint on show is not scanned again, whatever else is read meanwhile.
        CatalogPointer catalog;

        /// Of what the slice leaves.
        AxisLabels labelsAfter(const QString& slice) const;
    };
    /// A table of numbers that was logged as text comes as numbers.
    Loaded load(std::size_t position, const Task& task) const;

private:
    const Checkpoint& checkpointAt(std::size_t position) const;
    RunRequest requestAt(std::size_t position) const;
    Loaded loadActivation(const RunRequest& request, const Task& task) const;

    Snapshot m_snapshot;
    TensorAddress m_address;
    ActivationSpec m_activation;
    IfNoModel m_ifNoModel;
    TensorTrack m_track;
};

/// What the Tensor page shows in this workspace; nothing if no tensor is open.
std::optional<TensorChoice> chosenTensor(const Snapshot& snapshot, const Workspace& workspace);

/// The slice and the axes applied. Throws if they do not fit the tensor.
ArrangedTensor arrange(const TensorChoice::Loaded& loaded, const Framing& framing, const Task& task);

} // namespace tensorscope
