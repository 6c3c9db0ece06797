#pragma once

#include "model/architectures/Architecture.h"
#include "model/graph/Activations.h"
#include "model/spec/Workspace.h"

namespace tensorscope {

/// What a model is run on.
struct ModelInput {
    /// An array or a picture; see InputFiles.h.
    QString file;
    /// What a language model reads, in place of `file`.
    QString text;
    inference::PictureScaling scaling = inference::PictureScaling::Automatic;
    /// `NAME=VALUE`, where the value is a number, a list of them, or a file.
    QStringList feeds;
    Architecture architecture = Architecture::Unconfirmed;

    bool isSet() const { return !file.isEmpty() || !text.isEmpty(); }
    /// For titles: the file's name, or the start of the text in quotes.
    QString label() const;

    Fields fields();
    bool operator==(const ModelInput&) const = default;
};

/// A model's input, and what is shown for it. A workspace has one for each source.
struct ActivationSpec {
    enum class View { Output, Overview, NextTokens };

    ModelInput input;
    View view = View::Output;

    /// Empty is the first attention or convolution, else the first layer with weights.
    QString layer;
    /// One channel or head, in place of all.
    std::optional<int> channel;
    bool overlaysInput = false;

    /// The token after which the next is predicted. None is the last, or a masked model's first mask.
    std::optional<int> position;
    int likeliestCount = 5;

    /// Only what bears on that view, for its command.
    ActivationSpec forView(View wanted) const;
    void chooseLayer(const QString& name);

    Fields fields();
    bool operator==(const ActivationSpec&) const = default;
};

ActivationSpec activationsOf(const Workspace& workspace, const QString& source);
void editActivations(Workspace& workspace, const QString& source,
                     const std::function<void(ActivationSpec&)>& change);
/// For models that are run together: the first input that one of the sources has, with the architecture that
/// any has had confirmed.
ModelInput sharedInput(const Workspace& workspace, const QStringList& sources);

/// The spec's flags, with a path for each source that it names.
QStringList activationFlags(const ActivationSpec& spec, const Snapshot& snapshot);

} // namespace tensorscope
