#pragma once

#include "model/heatmap/ShownTensor.h"

namespace tensorscope {

/// A stored tensor at one of its steps: what a spectrum, a projection or a mesh is made from.
struct TensorStep {
    using LoadedPointer = std::shared_ptr<const TensorChoice::Loaded>;
    /// Equal only for the same values.
    using Identity = std::pair<TensorChoice::Identity, QString>;

    /// At exactly that step, or at the newest for none. It reads nothing.
    static TensorStep of(const Snapshot& snapshot, const TensorAddress& address, std::optional<Step> step,
                         const QString& slice = {});

    Snapshot snapshot;
    TensorChoice choice;
    std::size_t position = 0;
    QString slice;
    /// What load() gives, if that has been read already.
    LoadedPointer known;

    const TensorTrack& track() const { return choice.track(); }
    std::optional<Step> step() const { return track().stepAt(position); }
    TensorStep at(std::size_t other) const;
    Identity identity() const { return {choice.identityAt(position), slice}; }
    /// With the name that was settled on, if that is known.
    const TensorAddress& address() const { return known ? known->address : choice.address(); }

    /// Without the slice.
    LoadedPointer load(const Task& task) const;
    /// The command's name, and the words that find this. Empty for pasted text, which no command can open.
    QStringList command(const QString& name, const QStringList& flags) const;
};

/// `PATH NAME`, with `--run` and `--step` where they are needed.
QStringList tensorArguments(const Snapshot& snapshot, TensorAddress address, std::optional<Step> step);

/// How the Tensor page can show it, whatever its slice: always as a heatmap.
std::vector<TensorView> viewsOf(const TensorChoice::Loaded& loaded);
/// `wanted` if it can be shown so; else logged embeddings as a projection, and logged meshes in 3D.
TensorView resolvedView(std::optional<TensorView> wanted, const TensorChoice::Loaded& loaded,
                        const Snapshot& snapshot);

} // namespace tensorscope
