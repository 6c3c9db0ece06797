#include "model/activations/ActivationSpec.h"

#include "model/core/Paths.h"
#include "model/spec/InputFiles.h"

namespace tensorscope {

QString ModelInput::label() const
{
    constexpr qsizetype mostCharacters = 40;
    if (text.isEmpty())
        return fileNameOf(file);
    const QString line = text.simplified();
    return '"' + (line.size() > mostCharacters ? line.first(mostCharacters) + u'…' : line) + '"';
}

Fields ModelInput::fields()
{
    return {
        field("input", file, "FILE", Text::tr("The model's input: an array, or a PNG or JPEG picture")),
        field("text", text, "WORDS", Text::tr("A language model's input, in place of --input")),
        choice(
            "scaling", scaling, {"auto", "unit", "signed", "raw"},
            Text::tr(
                "A picture's values become what the model says (else 0 to 1), 0 to 1, -1 to 1, or 0 to 255")),
        field("feed", feeds, "NAME=VALUE",
              Text::tr("A further input: a number, numbers between commas, or a file")),
        choice("architecture", architecture, {"none", "resnet"},
               Text::tr("Run a bare state dict as torchvision's ResNet, ResNeXt or wide ResNet")),
    };
}

Fields ActivationSpec::fields()
{
    constexpr double mostLikeliest = 50;
    const Fields own{
        choice("show", view, {"output", "overview", "next-tokens"},
               Text::tr(
                   "One layer's output, statistics of all layers, or the likeliest tokens after each block")),
        field("layer", layer, "NAME", Text::tr("The layer or graph node whose output is wanted")),
        field("channel", channel, "N", Text::tr("Draw only this channel or head")),
        flag("overlay", overlaysInput, Text::tr("Lay the channels over the input picture")),
        field("position", position, "N",
              Text::tr("Predict at this token, counted from 0; by default the last, or the first mask")),
        within({1, mostLikeliest},
               field("top", likeliestCount, "K", Text::tr("How many of the likeliest tokens"))),
    };
    return input.fields() + own;
}

ActivationSpec ActivationSpec::forView(View wanted) const
{
    if (wanted == View::Output)
        return {.input = input, .layer = layer, .channel = channel, .overlaysInput = overlaysInput};
    if (wanted == View::NextTokens)
        return {.input = input, .view = wanted, .position = position, .likeliestCount = likeliestCount};
    return {.input = input, .view = wanted};
}

void ActivationSpec::chooseLayer(const QString& name)
{
    if (std::exchange(layer, name) != name)
        channel.reset();
}

ActivationSpec activationsOf(const Workspace& workspace, const QString& source)
{
    const auto found = workspace.activations.find(source);
    return found == workspace.activations.end() ? ActivationSpec() : specFrom<ActivationSpec>(found->second);
}

void editActivations(Workspace& workspace, const QString& source,
                     const std::function<void(ActivationSpec&)>& change)
{
    ActivationSpec spec = activationsOf(workspace, source);
    change(spec);
    if (spec == ActivationSpec())
        workspace.activations.erase(source);
    else
        workspace.activations[source] = settingsOf(spec);
}

ModelInput sharedInput(const Workspace& workspace, const QStringList& sources)
{
    ModelInput shared;
    Architecture confirmed = Architecture::Unconfirmed;
    for (const QString& source : sources) {
        const ModelInput own = activationsOf(workspace, source).input;
        confirmed = std::max(confirmed, own.architecture);
        if (!shared.isSet())
            shared = own;
    }
    shared.architecture = confirmed;
    return shared;
}

QStringList activationFlags(const ActivationSpec& spec, const Snapshot& snapshot)
{
    const auto pathOf = [&](const QString& file) {
        const SourcePointer source = snapshot.findSource(file);
        return source ? source->spec.path : file;
    };
    return flagsOf(specFrom<ActivationSpec>(withInputFiles(settingsOf(spec), pathOf)));
}

} // namespace tensorscope
