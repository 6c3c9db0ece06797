#pragma once

#include "model/run/Snapshot.h"
#include "model/run/Timeline.h"
#include "model/spec/Field.h"

#include <set>

namespace tensorscope {

/// The pages that others turn to, as `--view` and a workspace spell them.
namespace pageName {
inline constexpr auto curves = "curves";
inline constexpr auto tensor = "tensor";
inline constexpr auto layers = "layers";
inline constexpr auto density = "density";
inline constexpr auto compare = "compare";
} // namespace pageName

/// All that the user has chosen, and nothing that was read. With a snapshot it decides every picture.
struct Workspace {
    std::vector<SourceSpec> sources;
    QString page = pageName::curves;
    /// Another page, kept in view above that one; empty for none.
    QString pinnedPage;
    /// None follows the newest step.
    std::optional<Moment> cursor;
    /// The Tensor page shows this tensor; the Layers and Density pages its part, or its run's main part.
    TensorAddress selection;
    /// By page: what it showed last, and goes on showing while the selection is nothing for it.
    std::map<QString, TensorAddress> lastShown;
    std::set<RunAddress> hiddenRuns;
    /// Indexes into the palette. A run keeps its colour when others come and go.
    std::map<RunAddress, int> runColors;
    /// The user's own colours and names, in place of those. See RunPalette.h.
    std::map<RunAddress, int> chosenColors;
    std::map<RunAddress, QString> runLabels;
    /// The curves that the user has linked to a run's checkpoints, in place of those found with them.
    std::map<RunAddress, RunAddress> curveLinks;
    /// Each page's spec, under the spec's `key`.
    std::map<QString, Settings> specs;
    /// By a source's name: what its models are run on, and which output is shown. See ActivationSpec.
    std::map<QString, Settings> activations;
    /// The sources whose runs, parts and tags are still called as in version 1, until they have been read.
    QStringList sourcesWithOldNames;

    template <class Spec>
    Spec spec() const
    {
        const auto found = specs.find(Spec::key);
        return found == specs.end() ? Spec() : specFrom<Spec>(found->second);
    }

    template <class Spec>
    void setSpec(const Spec& value)
    {
        Settings settings = settingsOf(value);
        if (settings.empty())
            specs.erase(Spec::key);
        else
            specs[Spec::key] = std::move(settings);
    }

    /// Gives each run that has logs, but no colour yet, the next one that is unlike its neighbours'. They
    /// take their turns as they began, so a folder that was watched while it filled looks as it does when
    /// reopened.
    void assignRunColors(const Snapshot& snapshot);
    int colorIndex(const RunAddress& run) const;
    /// Adds a source for the path, unless it is open already, and gives its name.
    QString openSource(const QString& path, const std::optional<RawLayout>& raw = {});
    /// Forgets a source, and all that refers to it outside the specs.
    void closeSource(const QString& name);

    bool operator==(const Workspace&) const = default;
};

/// Whether the Curves page has anything of it.
bool hasLogs(const Run& run);

/// The runs whose curves go with this run's checkpoints.
std::vector<RunAddress> curveRunsOf(const Snapshot& snapshot, const Workspace& workspace,
                                    const RunAddress& run);
/// The run whose checkpoints go with this run's curves.
std::optional<RunAddress> checkpointRunOf(const Snapshot& snapshot, const Workspace& workspace,
                                          const RunAddress& run);

/// The part that the Layers and Density pages show, as an address with no name: the selected one, else
/// the main part of the selected run, else that of the first run which has one.
std::optional<TensorAddress> selectedPart(const Snapshot& snapshot, const Workspace& workspace);
/// The same, but for a captured array, which has no layers, its run's model.
std::optional<TensorAddress> selectedModel(const Snapshot& snapshot, const Workspace& workspace);

} // namespace tensorscope
