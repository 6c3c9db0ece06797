#pragma once

#include "model/spec/Workspace.h"
#include "views/export/FigureRecipe.h"
#include "views/slice/ResolvedSpec.h"

namespace tensorscope {
namespace nerf {

/// What a workspace may have on the Density page. Only reading the selected logged tensor tells which it is.
struct Origins {
    static Origins of(const Snapshot& snapshot, const Workspace& workspace);

    std::optional<Origin> logged;
    std::optional<Origin> part;
    /// What was shown last, and then the first few models that are open.
    std::vector<Origin> others;

    /// The logged tensor if it is a volume, else the part; but one of the others, if that is a field and the
    /// part is nothing of the kind. For workers.
    std::optional<Origin> choose(const FieldOptions& options, Cache& cache, const Task& task) const;
    bool operator==(const Origins&) const = default;
};

/// Makes the recipes of one field, for the page and the command alike.
class Recipes {
public:
    Recipes(Origin origin, DensitySpec spec, std::shared_ptr<Cache> cache = std::make_shared<Cache>());

    /// With the volume and the surface as its data.
    FigureRecipe scene() const;
    FigureRecipe slice(const Plane& plane) const;
    /// The slice of one of the page's panes. Where that lies may follow from the data.
    FigureRecipe slice(DensitySpec::Pane pane) const;
    /// Evenly spaced across an axis, each in the middle of its share of the bounds.
    FigureRecipe stack(int axis, int count) const;

    /// In colour, from the spec's viewpoint; `turn` carries that a share of the way around a turntable.
    FigureRecipe render(double turn = 0) const;
    /// The spec's training camera: its render, its photograph and their difference.
    FigureRecipe photograph() const;
    /// The chart of the spec's ray, with its samples as data.
    FigureRecipe ray() const;

    /// What a field has, which only reading it tells.
    struct Offer {
        bool hasColour = false;
        bool hasPhotograph = false;
    };
    /// For workers.
    Offer offer(const Task& task) const;
    /// All that the page shows, with `first` first.
    std::vector<FigureRecipe> all(DensitySpec::Pane first, const Offer& offer) const;

private:
    using PlanesOf = std::function<std::vector<Plane>(const Task&)>;

    FigureRecipe slices(const QString& name, const QStringList& flags, const PlanesOf& planesOf,
                        bool isStack) const;
    /// The words that name the field.
    QStringList originWords() const;
    QStringList command(const DensitySpec& spec, const QStringList& flags) const;
    LoadedField loadedField(const Task& task) const;
    /// With the cameras and the ray, if the spec uses them. Throws for a frame that is not there.
    ResolvedSpec resolved(const Task& task) const;

    Origin m_origin;
    DensitySpec m_spec;
    std::shared_ptr<Cache> m_cache;
};

} // namespace nerf

/// Every figure that the workspace has on the Density page, without a widget: for `tensorscope export`.
/// It reads the field.
std::vector<FigureRecipe> densityFigures(const Snapshot& snapshot, const Workspace& workspace);

} // namespace tensorscope
