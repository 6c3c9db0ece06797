#include "views/pages/compare/CompareOptions.h"

#include "model/compare/Suspects.h"
#include "views/common/Widgets.h"
#include "views/heatmap/AxisControls.h"
#include "views/pages/compare/density/DensityPairView.h"
#include "views/pages/compare/distances/SideHeatmaps.h"
#include "views/pages/compare/tensors/PairView.h"

namespace tensorscope {
namespace {

constexpr int slicePositions = 200;

} // namespace

CompareOptions::CompareOptions(ViewContext& context, OptionsPanel& panel, PairView& pair,
                               const DensityPairView& density, SideHeatmaps& sides)
    : QObject(&panel)
    , m_context(context)
    , m_panel(panel)
    , m_pair(pair)
    , m_density(density)
    , m_sides(sides)
{
    addTableOptions();
    addPairingOptions();
    addHeatmapOptions();
    addDensityOptions();
    connect(&pair, &PairView::picturesChanged, this, &CompareOptions::showAxes);
    connect(&sides, &SideHeatmaps::picturesChanged, this, &CompareOptions::showAxes);
    connect(&density, &DensityPairView::settingChanged, this, &CompareOptions::showSlicePosition);
}

void CompareOptions::addTableOptions()
{
    Session& session = m_context.session;
    m_forNames.push_back(m_panel.addSection(tr("Tensors")));
    m_filter = filterBox(tr("Filter tensors"));
    m_panel.addRow({}, m_filter);
    m_forNames.push_back(m_filter);
    connect(m_filter, &QLineEdit::textChanged, this, [&session](const QString& text) {
        session.editSpec<CompareSpec>([&](CompareSpec& spec) {
            spec.filter = text;
            spec.rowRange.reset();
        });
    });

    m_forTensors.push_back(m_panel.addCheck(
        tr("Hide optimizer state"), bindSpec(session, &CompareSpec::rules, &CompareRules::hidesOptimizer)));
    m_forTensors.push_back(
        m_panel.addCheck(tr("Roll up by scope"), bindSpec(session, &CompareSpec::byScope)));

    const auto unusual = bindWith<CompareSpec>(
        session, [](const CompareSpec& spec) { return spec.ranksUnusual; },
        [](CompareSpec& spec, bool isOn) {
            spec.ranksUnusual = isOn;
            spec.sortColumn = isOn ? CompareColumn::Unusualness : CompareColumn::Change;
            spec.isSortReversed = false;
        });
    m_unusual = m_panel.addCheck(tr("Rank by how unusual"), unusual,
                                 tr("Holds each change against that tensor's changes before and after"));

    m_drift.emplace(m_context, m_panel);
}

void CompareOptions::addPairingOptions()
{
    Session& session = m_context.session;
    Binding<QString> renames = bindField<CompareSpec>(session, "rename");
    renames.set = [&session](const QString& text) {
        const QStringList rules = text.split(' ', Qt::SkipEmptyParts);
        std::ranges::for_each(rules, parseRename);
        session.editSpec<CompareSpec>([&](CompareSpec& spec) { spec.rules.pairing.renames = rules; });
    };
    const Binding<bool> transposes =
        bindSpec(session, &CompareSpec::rules, &CompareRules::pairing, &PairingRules::transposes);
    const QString tolerance = tr("Values are the same if |B − A| is at most atol + rtol × |A|");
    m_forPairing = {m_panel.addSection(tr("Pairing")),
                    m_panel.addText(tr("Rename"), "OLD=NEW", renames,
                                    tr("Replaces a piece of A's names. Put spaces between rules.")),
                    m_panel.addCheck(tr("Transpose kernels"), transposes,
                                     tr("For a model that was ported between Keras and PyTorch")),
                    m_panel.addText("rtol", "0", bindField<CompareSpec>(session, "rtol"), tolerance),
                    m_panel.addText("atol", "0", bindField<CompareSpec>(session, "atol"), tolerance)};
}

void CompareOptions::addHeatmapOptions()
{
    Session& session = m_context.session;

    m_forHeatmaps = {
        m_panel.addSection(tr("Heatmaps")),
        m_panel.addChoice(tr("Colours"), colorMapLabels(),
                          bindSpec(session, &PairLook::heatmap, &HeatmapSpec::colorMap), tr("Of A and B")),
        m_panel.addChoice(tr("Scale"), scaleKindLabels(),
                          bindSpec(session, &PairLook::heatmap, &HeatmapSpec::scale)),
        m_panel.addText(tr("Range"), tr("LO,HI"), bindField<PairLook>(session, "range"),
                        tr("The values at the ends of A's and B's colour bar")),
        m_panel.addText(tr("Clip %"), "0", bindField<PairLook>(session, "percentile"),
                        tr("Leaves this percentage of the values beyond each end of the colour bars"))};

    m_slice =
        m_panel.addText(tr("Slice"), "0,:,:", bindField<CompareSpec>(session, "slice"), tr("A NumPy index"));
    m_axes = new AxisControls;
    m_panel.addRow({}, m_axes);
    connect(m_axes, &AxisControls::arrangementAsked, this, [this](const Arrangement& axes) {
        m_sides.isVisible() ? m_sides.arrangeAs(axes) : m_pair.arrangeAs(axes);
    });
}

void CompareOptions::addDensityOptions()
{
    Session& session = m_context.session;
    m_forSlices = {
        m_panel.addSection(tr("NeRFs")),
        m_panel.addChoice(tr("Slice across"), {"x", "y", "z"}, bindSpec(session, &CompareSpec::sliceAxis))};
    m_position = new QSlider(Qt::Horizontal);
    m_position->setRange(0, slicePositions);
    m_panel.addRow(tr("Position"), m_position, tr("Ctrl with the wheel, over a slice, also moves it"));
    connect(m_position, &QSlider::valueChanged, this, [this](int position) {
        const std::optional<nerf::ResolvedSpec> resolved = m_density.resolved();
        if (!resolved)
            return;
        const auto axis = std::size_t(m_context.workspace().spec<CompareSpec>().sliceAxis);
        const Interval& range = resolved->loadedField.bounds[axis];
        nerf::Vec3 point = resolved->crosshair;
        point[axis] = nerf::roundedTo(range.at(double(position) / slicePositions),
                                      range.size() / (10 * slicePositions));
        m_context.session.editSpec<DensitySpec>([&](DensitySpec& spec) { spec.crosshair = point; });
    });
    m_forSlices.push_back(m_panel.addText(tr("Threshold"), tr("automatic"),
                                          bindField<DensitySpec>(session, "threshold"),
                                          tr("The density of the surfaces and the contours")));
    m_forSlices.push_back(m_panel.addText(tr("Bounds"), tr("LO,HI"),
                                          bindField<DensitySpec>(session, "bounds"),
                                          tr("The box that is looked at: LO,HI or X0,X1,Y0,Y1,Z0,Z1")));
}

void CompareOptions::showAxes()
{
    const SideScenes& all = m_sides.shown();
    const bool isOfAll = m_sides.isVisible() && !all.scenes.empty();
    const Arrangement axes =
        isOfAll ? all.scenes.front()->heatmap->arranged().arrangement() : m_pair.arrangement();
    const bool hasChoice = axes.size() > 1 && (isOfAll || m_pair.isVisible());
    if (hasChoice)
        m_axes->display(isOfAll ? all.shape : m_pair.shownPair()->either().tensor.shape(), axes);
    m_panel.setRowVisible(m_axes, hasChoice);
}

void CompareOptions::showSlicePosition()
{
    const nerf::ResolvedSpec resolved = *m_density.resolved();
    const auto axis = std::size_t(m_context.workspace().spec<CompareSpec>().sliceAxis);
    const QSignalBlocker quiet(m_position);
    m_position->setValue(
        qRound(resolved.loadedField.bounds[axis].fractionOf(resolved.crosshair[axis]) * slicePositions));
}

void CompareOptions::follow(const Sides& sides)
{
    const Snapshot& snapshot = m_context.snapshot();
    const auto spec = m_context.workspace().spec<CompareSpec>();
    const bool showsTensors = spec.view == CompareSpec::View::Tensors;
    m_panel.setRowsVisible(m_forTensors, showsTensors);
    m_panel.setRowsVisible(m_forNames, showsTensors || spec.view == CompareSpec::View::Drift);
    const bool showsAll = spec.view == CompareSpec::View::Distances;
    m_panel.setRowsVisible(m_forPairing, showsTensors || showsAll);
    m_panel.setRowsVisible(m_forHeatmaps, showsTensors || (showsAll && !spec.showsDensity));
    m_panel.setRowVisible(m_slice, showsAll && !spec.showsDensity);
    m_panel.setRowsVisible(m_forSlices,
                           spec.view == CompareSpec::View::Density || (showsAll && spec.showsDensity));
    m_panel.setRowVisible(m_position, spec.view == CompareSpec::View::Density);
    if (std::exchange(m_view, spec.view) != spec.view
        || m_axes->isHidden() == (m_pair.isVisible() || m_sides.isVisible()))
        showAxes();
    m_panel.setRowVisible(m_unusual, showsTensors && areNeighbours(snapshot, sides.a, sides.b));
    if (m_filter->text() != spec.filter) {
        const QSignalBlocker quiet(m_filter);
        m_filter->setText(spec.filter);
    }

    m_drift->follow(spec.view == CompareSpec::View::Drift, driftRun(snapshot, sides, spec.map.measure));
}

} // namespace tensorscope
